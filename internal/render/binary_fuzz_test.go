package render

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"reflect"
	"testing"
)

// What is read from a chart's package is packed again whole.
// The input is the tar file, since a changed gzip stream only fails its checksum.
func FuzzPackage(f *testing.F) {
	var subchart, chart bytes.Buffer
	err := pack(&subchart, []file{{"templates/b.yaml", []byte("{{ now }}")}})
	if err = errors.Join(err, pack(&chart, []file{
		{"Chart.yaml", []byte("name: shop")},
		{"templates/a.yaml", []byte("{{ uuidv4 }}")},
		{"charts/db.tgz", subchart.Bytes()},
	})); err != nil {
		f.Fatal(err)
	}
	var seed []byte
	unzipped, err := gzip.NewReader(&chart)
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
		var again bytes.Buffer
		if pack(&again, files) != nil {
			return
		}
		if got, err := unpack(&again); err != nil || !reflect.DeepEqual(got, files) {
			t.Errorf("%v became %v, %v", files, got, err)
		}
	})
}
