package render

import (
	"bytes"
	"compress/gzip"
	"io"
	"reflect"
	"testing"
)

// What is read from a chart's package is packed again whole.
// The input is the tar file, since a changed gzip stream only fails its checksum.
func FuzzPackage(f *testing.F) {
	seed, err := pack([]file{
		{name: "Chart.yaml", data: []byte("name: shop")},
		{name: "templates/a.yaml", data: []byte("{{ uuidv4 }}")},
		{name: "charts/db.tgz", files: []file{{name: "templates/b.yaml", data: []byte("{{ now }}")}}},
	})
	if err != nil {
		f.Fatal(err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(seed))
	if err == nil {
		seed, err = io.ReadAll(unzipped)
	}
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	unpack := func(packed io.Reader) ([]file, error) { return (&fileReader{left: 1 << 20}).unpack(packed, 0) }
	f.Fuzz(func(t *testing.T, archive []byte) {
		var packed bytes.Buffer
		zipped, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
		_, _ = zipped.Write(archive)
		_ = zipped.Close()
		files, err := unpack(&packed)
		if err != nil {
			return
		}
		// The probe renders the chart as it is if it cannot be packed.
		again, err := pack(files)
		if err != nil {
			return
		}
		if got, err := unpack(bytes.NewReader(again)); err != nil || !reflect.DeepEqual(got, files) {
			t.Errorf("%v became %v, %v", files, got, err)
		}
	})
}
