package render

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"helm.sh/helm/v4/pkg/ignore"
)

// The limits are Helm's own for an unpacked chart, and one against a loop of links.
const (
	maxBytes = 100 << 20
	maxDepth = 64
)

// file is a part of a chart or of a subchart.
type file struct {
	name string // with slashes, from the chart's folder
	data []byte
}

// fileReader keeps count of what a chart may still take.
type fileReader struct{ left int64 }

// readChart returns the files of a chart's package or folder.
func (r *fileReader) readChart(location string) ([]file, error) {
	if strings.HasSuffix(location, ".tgz") {
		content, err := os.Open(location)
		if err != nil {
			return nil, err
		}
		defer func() { _ = content.Close() }()
		return r.unpack(content, 0)
	}
	ignored, err := ignore.ParseFile(filepath.Join(location, ignore.HelmIgnore))
	if errors.Is(err, os.ErrNotExist) {
		ignored = ignore.Empty()
	} else if err != nil {
		return nil, err
	}
	ignored.AddDefaults()
	return r.readFolder(ignored, location, ".", 0)
}

// readFolder follows links, as Helm does. It leaves out .git, which no template reads.
func (r *fileReader) readFolder(ignored *ignore.Rules, root, name string, depth int) ([]file, error) {
	entries, err := os.ReadDir(filepath.Join(root, name))
	if err != nil || depth > maxDepth {
		return nil, cmp.Or(err, fmt.Errorf("%s: folders are nested too deeply", name))
	}
	var files []file
	for _, entry := range entries {
		inner := path.Join(name, entry.Name())
		info, err := os.Stat(filepath.Join(root, inner))
		var found []file
		switch {
		case err != nil || entry.Name() == ".git" || ignored.Ignore(inner, info):
			continue
		case info.IsDir():
			found, err = r.readFolder(ignored, root, inner, depth+1)
		case info.Mode().IsRegular():
			found, err = r.open(filepath.Join(root, inner), inner)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

func (r *fileReader) open(location, name string) ([]file, error) {
	content, err := os.Open(location)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return r.read(name, content, 0)
}

// read returns a file, or the files of a packed subchart as those of a folder, which Helm loads alike.
func (r *fileReader) read(name string, content io.Reader, depth int) ([]file, error) {
	if path.Ext(name) == ".tgz" && path.Base(path.Dir(name)) == "charts" && depth < maxDepth {
		files, err := r.unpack(content, depth+1)
		for i, f := range files {
			files[i].name = name + ".d/" + f.name
		}
		return files, err
	}
	data, err := io.ReadAll(io.LimitReader(content, r.left+1))
	if r.left -= int64(len(data)); r.left < 0 {
		return nil, errors.New("the chart is too large")
	}
	return []file{{name, data}}, err
}

func (r *fileReader) unpack(content io.Reader, depth int) ([]file, error) {
	unzipped, err := gzip.NewReader(content)
	if err != nil {
		return nil, err
	}
	var files []file
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		if _, name, inFolder := strings.Cut(header.Name, "/"); inFolder && header.Typeflag == tar.TypeReg {
			found, err := r.read(name, archive, depth)
			if err != nil {
				return nil, err
			}
			files = append(files, found...)
		}
	}
}

// pack writes a chart's archive, without compression.
func pack(out io.Writer, files []file) error {
	zipped, _ := gzip.NewWriterLevel(out, gzip.NoCompression) // the level is valid
	archive := tar.NewWriter(zipped)
	for _, f := range files {
		err := archive.WriteHeader(&tar.Header{Name: "chart/" + f.name, Mode: 0o600, Size: int64(len(f.data))})
		if err == nil {
			_, err = archive.Write(f.data)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), zipped.Close())
}
