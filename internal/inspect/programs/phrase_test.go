package programs

import (
	"strings"
	"testing"
)

// checkGravest expects each command's gravest effect, of Destructive and Publishes, to be want.
func checkGravest(t *testing.T, want Effects, commands ...string) {
	t.Helper()
	for _, command := range commands {
		call := Match(strings.Fields(command))
		got := call.Effects() & (Destructive | Publishes)
		if got&Destructive != 0 {
			got = Destructive
		}
		if got != want {
			t.Errorf("%s earns %b, want %b", command, got, want)
		}
	}
}

func TestClouds(t *testing.T) {
	checkGravest(t, Destructive,
		"aws --profile p ec2 terminate-instances", "aws s3 sync . s3://b --delete", "aws kms schedule-key-deletion", "gcloud logging logs delete x",
		"gcloud compute instances delete list", "az group delete -n g", "az vm deallocate", "doctl compute droplet rm 1", "oci os object bulk-delete",
		"gsutil -m rm -r gs://b", "bq rm d.t", "rclone purge r:x", "mc rb --force a/b", "restic -r r forget", "heroku apps:destroy", "heroku pg:reset",
		"fly volumes destroy v", "vercel env rm A", "netlify sites:delete", "wrangler kv key delete k", "firebase firestore:delete c", "sls remove", "eb terminate")
	checkGravest(t, Publishes,
		"aws s3 cp a s3://b --cache-control none", "aws lambda update-function-code", "gcloud run deploy web", "az webapp up", "heroku ps:scale web=0",
		"vercel", "vercel --prod", "fly deploy", "wrangler pages deploy dist", "railway up", "sam deploy")
	checkGravest(t, 0,
		"aws s3 ls delete", "aws s3 cp s3://b/a .", "aws s3 cp s3://b --recursive out", "aws s3 rm s3://b --dryrun", "aws ec2 delete-vpc help", "aws configure set a b",
		"gcloud compute instances describe delete", "gcloud deploy releases list", "gcloud components update", "gcloud help compute instances delete",
		"az vm show -n delete", "az group delete -h", "rclone sync -n a r:", "heroku apps:info", "vercel ls", "vercel --version", "wrangler deploy --dry-run", "sls deploy list")
}

func TestContainersAndClusters(t *testing.T) {
	checkGravest(t, Destructive,
		"docker system prune -af", "docker compose -f a.yml down -v", "podman volume rm v", "kubectl -n a delete pod p", "kubectl delete pod p --dry-run=none",
		"helm uninstall r", "argocd app sync a --prune", "kind delete cluster", "virsh undefine v", "vagrant destroy -f", "lxc delete c", "skopeo delete docker://x")
	checkGravest(t, Publishes,
		"docker push i", "docker buildx build --push .", "kubectl scale --replicas=0 deploy/web", "kubectl rollout undo d", "helm upgrade r c", "flux reconcile ks a")
	checkGravest(t, 0,
		"docker logs rm", "docker run --rm i", "docker rm --help", "kubectl auth can-i delete pods", "kubectl -n delete get pods", "kubectl apply -f a --dry-run=client",
		"kubectl rollout status d", "helm template delete c", "helm install r c --dry-run", "skopeo copy docker://x dir:y")
}

func TestInfrastructure(t *testing.T) {
	checkGravest(t, Destructive,
		"terraform -chdir=x destroy", "tofu apply -destroy", "terraform state rm a", "terragrunt run-all destroy", "pulumi stack rm s", "cdk destroy",
		"nomad job stop j", "consul kv delete -recurse a", "ansible all -m file -a state=absent")
	checkGravest(t, Publishes, "terraform apply", "pulumi up", "cdk deploy", "ansible-playbook site.yml", "salt web state.apply")
	checkGravest(t, 0, "terraform plan -destroy", "terraform destroy -help", "pulumi preview", "ansible-playbook --check site.yml", "ansible all -m ping", "salt web state.apply test=True")
}

func TestPackagesAndReleases(t *testing.T) {
	checkGravest(t, Destructive, "pnpm prisma migrate reset", "yarn run knex migrate:rollback", "bun run prisma migrate reset", "pnpm -F api supabase db reset", "npm unpublish p", "cargo yank p", "gem yank p", "apt-get -y purge p", "brew uninstall p", "pacman -Rns p", "rpm -e p", "conda env remove -n e")
	checkGravest(t, Publishes,
		"pnpm wrangler deploy", "npm publish", "pnpm -r publish", "yarn npm publish", "cargo +nightly publish", "uv publish", "twine upload a", "dotnet nuget push a", "mvn clean deploy",
		"./gradlew :lib:publish", "goreleaser release", "changeset publish")
	checkGravest(t, 0, "npm publish --dry-run", "npm uninstall p", "npm view publish", "dotnet publish", "apt-get -s remove p", "gradle publishToMavenLocal", "goreleaser release --snapshot")
}

func TestEverydayCommandsEarnNothing(t *testing.T) {
	for _, command := range []string{
		"go run ./cmd/x https://example.com", "go run . a@b", "go test ./...", "go install ./cmd/x", "npm test", "npm run build", "npm init -y", "pnpm exec tsc",
		"pnpm --filter web lint", "pnpm unlink a", "pnpm remove a", "pnpm prisma generate", "yarn run", "wrangler types", "npx --no-install tsc", "cargo clippy", "uv run pytest", "terraform fmt", "helm lint", "docker ps", "rpm -qi p", "pacman -Ss p",
	} {
		call := Match(strings.Fields(command))
		if got := call.Effects(); got != 0 {
			t.Errorf("%s earns %b, want nothing", command, got)
		}
	}
}

func TestRunnersNameTheProjectsTool(t *testing.T) {
	for command, want := range map[string]string{
		"npx tsc -p x": "tsc", "bunx vitest": "vitest", "npm exec -- tsc": "tsc", "npx @scope/tool": "@scope/tool",
		"npx tsc@5": "", "npx -p other tsc": "", "pnpm dlx tsc": "", "npm test": "", "npx": "",
	} {
		call := Match(strings.Fields(command))
		if got, _ := call.ProjectTool(); got != want {
			t.Errorf("%s names %q, want %q", command, got, want)
		}
	}
}
