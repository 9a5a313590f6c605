package programs

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rehook/rehook/e2e/checkout"
)

// GoModule is a program built from the small module in e2e/programs/NAME.
type GoModule struct {
	Name   string
	Binary string
	// Package is the main package, if it is a tool of the module and not the module itself.
	Package string
	// Toolchain is the value of GOTOOLCHAIN, for a module that needs a newer Go than the suite.
	Toolchain string
	// Optimised is for a program that keeps the tests waiting. Any other is built without, which is quicker.
	Optimised bool
	// Stamps are the linker's -X settings.
	Stamps []string
	// Upstream is the module that Assets are copied from.
	Upstream string
	// Assets maps a folder of the installed program to a glob in Upstream.
	Assets map[string]string
}

// Program returns the module as something to install.
func (m GoModule) Program() Program {
	return Program{Name: m.Name, Install: m.install}
}

func (m GoModule) install(ctx context.Context, dir string) error {
	source, err := checkout.Path("e2e", "programs", m.Name)
	if err != nil {
		return err
	}
	// Less garbage collection and no debug information shorten a build of many minutes.
	env := []string{"CGO_ENABLED=0", "GOGC=400", "GOWORK=off"}
	if m.Toolchain != "" {
		env = append(env, "GOTOOLCHAIN="+m.Toolchain)
	}
	link := strings.Join(append([]string{"-s -w"}, m.Stamps...), " -X ")
	compile := "-dwarf=false"
	if !m.Optimised {
		compile += " -N -l"
	}
	if _, err := output(ctx, source, env, "go", "build", "-gcflags=all="+compile, "-ldflags="+link,
		"-o", Installed(dir).Bin(m.Binary), cmp.Or(m.Package, ".")); err != nil {
		return err
	}
	if len(m.Assets) == 0 {
		return nil
	}
	upstream, err := output(ctx, source, env, "go", "list", "-m", "-f", "{{.Dir}}", m.Upstream)
	if err != nil {
		return err
	}
	for folder, glob := range m.Assets {
		if err := copyAssets(filepath.Join(upstream, glob), filepath.Join(dir, folder)); err != nil {
			return err
		}
	}
	return nil
}

func copyAssets(glob, to string) error {
	files, err := filepath.Glob(glob)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return &fs.PathError{Op: "glob", Path: glob, Err: fs.ErrNotExist}
	}
	if err := os.MkdirAll(to, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		// The module cache drops the executable bit, and some assets are scripts.
		if err := os.WriteFile(filepath.Join(to, filepath.Base(file)), data, 0o755); err != nil {
			return err
		}
	}
	return nil
}
