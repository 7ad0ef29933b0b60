package mask_test

import "testing"

func TestOptionThatTakesNoSecretHidesNothing(t *testing.T) {
	checkMasks(t, "",
		"dropdb --password shop_prod",
		"sudo -u postgres dropdb --password shop_prod",
		"docker exec db dropdb --password shop_prod",
		"echo 'run dropdb --password shop_prod'",
		"openssl req -key server.key",
		"openssl req -new -key Server2024Key -out a.csr",
		"keytool -storepasswd -keystore app.jks",
		"gpg --delete-secret-key alice",
		"openvpn --auth SHA256 --auth-user-pass login",
		"vncviewer -passwd vncpass host",
		"deploy --credentials service-account.json --private-key id.pem",
		"docker run -u node:node -p 8080:80 app:Build2024a",
		"tool --user 1000:1000 -p tsconfig.json",
		"npm install alias@npm:left-pad@1.3.0",
	)
}

func TestWritingIsShownAsWritten(t *testing.T) {
	checkMasks(t, "",
		`git commit -m "Add a --token flag and a --password option"`,
		`git commit -m "Hide the secret: tokens, too"`,
		"git commit -m \"$(cat <<'EOF'\nFix login\n\n- Pass RefreshWindowStart on\n- StaleCreds: 401 means retry\nSo `APP_TOKEN=secret` is safe\nEOF\n)\"",
		"git commit -F - <<'EOF'\nauth token: Refresh it early\nEOF",
		"gh pr create --title 'API key: Rotation' --body '- Access token: Kept in memory\n- Password: Never logged'",
		`grep -rn -- --password src`,
		`grep -rn 'apiKey:\|TOKEN=\w\+' src`,
		`rg 'password: string' src`,
		`git log --grep 'token: Expired'`,
		"cat > a.ts <<'EOF'\ninterface A { token: Token; password: Hashed }\nconst secret = await load();\nconst b = { apiKey: key, token: 'test-token', password: 'Password is required' };\nEOF",
		"python3 - <<'EOF'\ntoken = reply\nconnect(password=given)\nEOF",
		"tee a <<'EOF'\nconst token = reply;\nthis.apiKey = options.apiKey\nEOF",
		`sed -i 's/token: string/token: Token/' a.ts`,
		`sed 's/PASSWORD=.*/PASSWORD=***/' .env`,
		`sed -E 's#://[^:]+:[^@]+@#://#' .env`,
		`awk -F= '/TOKEN=/{print $1}' .env`,
		`echo "Password: not set"; echo "PASS: all good"; echo "token: $(wc -c < t) bytes"`,
		`[ -n "$API_KEY" ] && echo API_KEY=set || echo API_KEY=unset`,
		`node -e "console.log('Token: ' + t, 'password:', p ? 'a' : 'b')"`,
		"cat <<'EOF' | node\nconst o = { token: reply }\nconst key = crypto_1.createKey(a)\nEOF",
		`npx vitest run -t "refreshes a token: stale"`,
		`echo '{"jsonwebtoken":"^9.0.2","next-auth":"5.0.0-beta.25"}' > package.json`,
		"cat > ci.yml <<'EOF'\npermissions:\n  id-token: write\nEOF",
		"OPENAI_API_KEY=dummy AUTH_SECRET=test-secret npm test",
	)
}

func TestCredentialInWritingIsMasked(t *testing.T) {
	for _, secret := range []string{"Wren41Lake", "hunter2", "swordfish"} {
		checkMasks(t, secret,
			`git commit -m "Set DB_PASSWORD=• on staging"`,
			"git commit -m \"$(cat <<'EOF'\nUse postgres://app:•@db/shop\nEOF\n)\"",
			"gh pr create --body 'Log in with\npassword: •\n'",
			"gh issue comment 7 --body 'It fails with --password • too'",
			`grep -r 'PASSWORD=•' .`,
			"cat > a.ts <<'EOF'\nconst password = '•';\nEOF",
			`python3 -c 'connect(password="•")'`,
			"gh secret set DB --body •",
			"echo 'password: •'",
			"echo 'token: •' > app.yml",
			"echo 'token: •' | tee app.yml",
			"sed -i 's/^TOKEN=.*/TOKEN=•' .env",
			"cat > Dockerfile <<'EOF'\nRUN echo 'root:•' | chpasswd\nEOF",
		)
	}
	checkMasks(t, "Wren41Lake", `git commit -m "The password is • for now"`)
}

func TestClientsPasswordIsMasked(t *testing.T) {
	for _, secret := range []string{"Wren41Lake", "swordfish"} {
		checkMasks(t, secret,
			"smbcacls //files/share a.txt --user alice%•",
			"net ads join -U admin%•",
			"ldappasswd -x -w • -s • uid=a",
			"snmpbulkwalk -v2c -c • router",
			"ipmitool -H bmc -U root -P • sdr",
			"xfreerdp3 /u:a /p:• /v:desk",
			"nmcli device wifi connect home password •",
			"swaks --to a@example.com -au a -ap •",
			"ncftpget -u a -p • files . a.txt",
			"yt-dlp -u a -p • https://example.com/v",
			"qpdf --encrypt • • 256 -- a.pdf b.pdf",
			"pdftk a.pdf input_pw • output b.pdf",
			"pdftotext -upw • a.pdf",
			"keytool -storepasswd -new • -storepass •",
			"nxc smb files -u a -p •",
			"bw unlock •",
			"echo • | openssl passwd -6 -stdin",
			"smbclient //files/share -W hydra -U a%•",
		)
	}
}

func TestUnknownProgramsPasswordIsMasked(t *testing.T) {
	checkMasks(t, "Wren41Lake",
		"frob --user alice:•", "frob -U alice%•", "frob --login=alice:•", "frob -a alice:•",
		"frob -p •", "frob -p•", "frob -u alice -w •", "frob -pw •", "frob --adminpass •",
		"frob corp/alice:•@files", "frob /password:•", "frob login alice •", "frob set-password alice •",
		"frob auth login -t •", "frob set-token •", "frob encrypt -k • a.txt", "echo • | frob --stdin-password",
	)
}
