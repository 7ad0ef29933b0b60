package programs

import (
	"slices"
	"strings"
	"testing"
)

// withHoles matches a command in which $ is an expansion, and _ a blank inside a word.
func withHoles(command string) Call {
	args := strings.Fields(command)
	for i := range args {
		args[i] = strings.NewReplacer("$", holeText, "_", " ").Replace(args[i])
	}
	return Match(args)
}

func TestComputed(t *testing.T) {
	for want, commands := range map[bool][]string{
		true: {
			"$ a", "$/up.sh", "git $", "git -C a $", "git --no-pager $", "git stash $", "git remote $ origin", "kubectl $ pod", "kubectl -n a $ pod",
			"gh pr $ 3", "gh issue $ 3", "gh $ $", "docker compose $", "docker compose -f a.yml $", "docker volume $ v", "aws s3 $", "aws $ $", "aws ec2 $-instances",
			"terraform $", "terraform state $ a", "gcloud compute instances $ web", "heroku apps:$", "npm $", "npm run $", "prisma $ $", "systemctl $ web", "rails $",
			"git reset $", "git reset -q $", "git reset HEAD~1 $", "git reset --$", "git push $ origin", "docker compose down $", "rsync $ a b", "find . $",
			"psql -c $", "python -m $", "python -m alembic $", "curl -X $ example.com", "gh api -X $ repos/a/b",
		},
		false: {
			"git status", "git log $", "git diff $ $", "git add $", "git commit -m $", "git -C $ status", "git reset -- $", "git stash push $", "git push origin $",
			"git checkout -b $", "gh pr view $", "gh pr create --title $", "gh api $", "gh run view $ --log", "kubectl logs $", "kubectl get pod $", "kubectl -n $ get pods",
			"docker logs $", "docker compose -f $ up", "docker build -t $ .", "docker exec $ ls", "aws s3 ls $", "gcloud compute instances create $",
			"echo $", "cat $", "rm $", "git reset $/file", "chmod +x $", "find $ -name $", "curl -H $ $", "sleep $", "go test $", "npm test $", "npm install $",
			"python3 a.py $", "python3 -c pass $", "acme $", "acme db $", "timeout $ make", "ssh $ ls", "kill $", "psql $", "bun test $",
		},
	} {
		for _, command := range commands {
			if call := withHoles(command); call.Computed() != want {
				t.Errorf("%s: got %t, want %t", command, !want, want)
			}
		}
	}
}

func TestSSHTargets(t *testing.T) {
	for command, want := range map[string]string{
		"ssh -p 22 -i k dev@prod ls a:b":           "dev@prod",
		"ssh ssh://dev@prod:2222":                  "ssh://dev@prod:2222",
		"ssh -J a,b@c:22 web":                      "a b@c:22 web",
		"ssh -oHostName=prod -o proxyjump_hop web": "prod hop web",
		"ssh -o ProxyCommand=ssh_-W_%h:%p_hop web": "hop web",
		"ssh fe80::1":                              "fe80::1",
		"ssh dev@$":                                "dev@$",
		"autossh -M 0 web":                         "web",
		"mosh --ssh=ssh_-J_hop web top":            "hop web",
		"sftp -b batch web:logs":                   "web",
		"scp -P 22 a ./b:c dev@web:x [::1]:y":      "dev@web [::1]",
		"scp a $":                                  "$",
		"rsync -az -e ssh_-J_hop a web:b":          "hop web",
		"rsync a web::module rsync://web/a $/b":    "",
		"ssh-copy-id -i k.pub dev@web":             "dev@web",
		"ssh-copy-id -i dev@web":                   "dev@web",
		"sshfs web:/srv mnt":                       "web",
		"docker -H ssh://dev@web ps":               "ssh://dev@web",
		"docker -H tcp://web ps":                   "",
		"git clone -b main web:shop.git":           "web",
		"git push git@web:shop main:main":          "git@web",
		"git fetch ssh://web/shop":                 "ssh://web/shop",
		"git push origin main:main":                "",
		"git push -u origin main:main":             "",
		"git clone https://dev@web/shop":           "",
		"git show HEAD:a":                          "",
	} {
		call := withHoles(command)
		if got := call.SSHTargets(); !slices.Equal(got, strings.Fields(strings.ReplaceAll(want, "$", holeText))) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
