package python

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"
)

func TestALockHoldsEveryFormOfLink(t *testing.T) {
	t.Setenv("GIT_HOST", "git.example")
	pins := lock{
		"a @ git+https://git.example/a.git@111", "b @ git+ssh://git@git.example/all@222#subdirectory=b",
		"c @ https://files.example/main.zip#sha256=333", "d==1.0",
	}
	for written, want := range map[string]string{
		"a @ git+https://git.example/a.git":                            "a @ git+https://git.example/a.git@111",
		"a[x] @ git+https://me:${TOKEN}@${GIT_HOST}/a.git@fix/b ; x":   "a[x] @ git+https://me:${TOKEN}@${GIT_HOST}/a.git@111 ; x",
		"-e git+ssh://git@git.example/all@main#egg=b&subdirectory=b":   "-e git+ssh://git@git.example/all@222#egg=b&subdirectory=b",
		"other @ git+ssh://git@git.example/all@main#subdirectory=else": "other @ git+ssh://git@git.example/all@main#subdirectory=else",
		"https://files.example/main.zip#egg=c":                         "https://files.example/main.zip#sha256=333&egg=c",
		"--index-url https://files.example/simple":                     "--index-url https://files.example/simple",
	} {
		wanted := &requirements{files: map[string][]byte{"list": []byte(written)}, lists: []string{"list"}}
		if got := string(pins.applyTo(wanted)["list"]); got != want {
			t.Errorf("%s became %s, want %s", written, got, want)
		}
	}
}

func TestAListBringsTheFilesThatPipWouldRead(t *testing.T) {
	upload := fstest.MapFS{
		"lists/dev.txt": {Data: []byte("./wheels/a.whl\r-c ../pins.txt")},
		"pins.txt":      {}, "my list.txt": {}, "wheels/a.whl": {}, "my wheels/b.whl": {}, "lib/setup.py": {},
	}
	for list, want := range map[string][]string{
		"--requirement=lists/dev.txt":             {"lists/dev.txt", "pins.txt", "wheels/a.whl"},
		`-r "my list.txt"`:                        {"my list.txt"},
		"./my wheels/b.whl --hash=sha256:0":       {"my wheels/b.whl"},
		"a @ file:wheels/a.whl ; os_name != 'nt'": {"wheels/a.whl"},
		"-fwheels":                    {"wheels/a.whl"},
		"./lib[extra]":                {"lib/setup.py"},
		"-e lib":                      {"lib/setup.py"},
		"lib\nwheels==1.0\t# ./lib":   nil,
		"# see \\\n-c \\\n  pins.txt": {"pins.txt"},
	} {
		upload[requirementsName] = &fstest.MapFile{Data: []byte(list)}
		wanted := &requirements{files: map[string][]byte{}}
		err := wanted.collect(upload, requirementsName)
		delete(wanted.files, requirementsName)
		if got := slices.Sorted(maps.Keys(wanted.files)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q brings %q (%v), want %q", list, got, err, want)
		}
	}
}
