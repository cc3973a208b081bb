package framework_test

import "testing"

func TestWhereAReleaseIsRead(t *testing.T) {
	const (
		project = "-- app/main.py --\n" + fastA2A + "FastA2A()\n"
		lock    = "[[package]]\r\nname = \"fasta2a\"\r\nversion = \"0.5.0\"\r\n"
	)
	for _, c := range []struct{ name, files, want string }{
		{"nowhere", "", ""},
		{"a pin", "-- requirements.txt --\n\uFEFFFastA2A[logfire] == 0.5.0 ; os_name == 'posix' # why", "0.2.5"},
		{"hashes", "-- requirements.txt --\nfasta2a==0.6.0 \\\r\n  --hash=sha256:00", "0.3.0"},
		{"a range", "-- requirements.txt --\nfasta2a~=0.6.0", "0.3.0"},
		{"an open range", "-- requirements.txt --\nfasta2a>=0.4", ""},
		{"no version", "-- requirements.txt --\nfasta2a==latest", ""},
		{"a comment", "-- requirements.txt --\n# fasta2a==0.5.0\nfasta2a-tools==0.5.0", ""},
		{"two machines", "-- requirements.txt --\nfasta2a==0.5.0; os_name=='nt'\nfasta2a==0.6.0; os_name!='nt'", ""},
		{"the nearest", "-- requirements.txt --\nfasta2a==0.5.0\n-- app/requirements.txt --\nfasta2a==0.6.0", "0.3.0"},
		{"a project", "-- pyproject.toml --\n[project]\ndependencies = ['fasta2a (>=0.4, <0.6)']", "0.2.5"},
		{"Poetry", "-- pyproject.toml --\n[tool.poetry.dependencies]\nfasta2a = {version = '^0.5.0'}", "0.2.5"},
		{"a workspace", "-- app/requirements.txt --\nfasta2a>=0.4\n-- uv.lock --\n" + lock, "0.2.5"},
		{"the lock of another project", "-- app/requirements.txt --\nfasta2a>=0.6\n-- poetry.lock --\n" + lock, "0.3.0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, found := read(t, project+c.files)
			if got := found.Tree().Root.Get("protocolVersion").Str(); got != c.want {
				t.Errorf("got the protocol %q, want %q", got, c.want)
			}
		})
	}
}
