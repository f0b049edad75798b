package biometric

import (
	"archive/zip"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.org/lwe/biometric/internal/zipaes"
)

// maxUnpacked bounds what the files of an archive may come to.
const maxUnpacked = 4 << 30

func isFolder(f *zip.File) bool { return strings.HasSuffix(f.Name, "/") }

func unusual(f *zip.File) bool {
	return zipaes.Encrypted(&f.FileHeader) || f.Method != zip.Store && f.Method != zip.Deflate
}

func checkUnpackedSize(archive *zip.Reader) error {
	left := uint64(maxUnpacked)
	for _, f := range archive.File {
		if f.UncompressedSize64 > left {
			return fmt.Errorf("its files come to more than %d GB; open it with its password in another program", maxUnpacked>>30)
		}
		left -= f.UncompressedSize64
	}
	return nil
}

// interruptible stops reading once its context has ended.
type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.r.Read(p)
}

func wrap(ctx context.Context, w io.Writer, file *io.SectionReader, name, password, lock string) error {
	const utf8Name, firstOfJanuary1980 = 0x800, 0x21
	out, size := zip.NewWriter(w), uint64(file.Size())
	header := zip.FileHeader{Name: name, Flags: utf8Name, Method: zip.Store, CompressedSize64: size, UncompressedSize64: size}
	header.ModifiedDate = firstOfJanuary1980 //nolint:staticcheck // a raw entry takes no other field for it
	header.SetMode(0o600)
	if err := zipaes.Add(out, header, interruptible{ctx, file}, password); err != nil {
		return err
	}
	return errors.Join(out.SetComment(lock), out.Close())
}

func unwrap(ctx context.Context, w io.Writer, file *io.SectionReader, password string) error {
	archive, err := zip.NewReader(file, file.Size())
	if err == nil && len(archive.File) != 1 {
		err = errors.New("it should hold one file")
	}
	if err != nil {
		return damaged(err)
	}
	if err := checkUnpackedSize(archive); err != nil {
		return err
	}
	return decryptEntry(ctx, w, archive.File[0], password)
}

// encryptArchive encrypts each file's bytes as they are compressed.
func encryptArchive(ctx context.Context, w io.Writer, file *io.SectionReader, password, lock string) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return fmt.Errorf("it is not a whole ZIP: %w", err)
	}
	out := zip.NewWriter(w)
	for _, f := range archive.File {
		raw, err := f.OpenRaw()
		switch {
		case err != nil:
		case isFolder(f):
			_, err = out.CreateHeader(plainHeader(f))
		case unusual(f):
			err = errors.New("it is encrypted, or compressed in an unusual way")
		default:
			err = zipaes.Add(out, f.FileHeader, interruptible{ctx, raw}, password)
		}
		if err != nil {
			return fmt.Errorf("%.200q in it: %w", f.Name, err)
		}
	}
	return errors.Join(out.SetComment(lock), out.Close())
}

func plainHeader(f *zip.File) *zip.FileHeader {
	return &zip.FileHeader{
		Name: f.Name, Comment: f.Comment, NonUTF8: f.NonUTF8, Method: zip.Deflate, Modified: f.Modified,
		CreatorVersion: f.CreatorVersion, ExternalAttrs: f.ExternalAttrs,
	}
}

func decryptArchive(ctx context.Context, w io.Writer, file *io.SectionReader, password string) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return damaged(err)
	}
	if err := checkUnpackedSize(archive); err != nil {
		return err
	}
	out := zip.NewWriter(w)
	for _, f := range archive.File {
		header := plainHeader(f)
		if zipaes.Method(&f.FileHeader) == zip.Store {
			header.Method = zip.Store
		}
		entry, err := out.CreateHeader(header)
		if err == nil && !isFolder(f) {
			err = decryptEntry(ctx, entry, f, password)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

func decryptEntry(ctx context.Context, w io.Writer, f *zip.File, password string) error {
	raw, err := zipaes.Open(f, password)
	if errors.Is(err, zipaes.ErrPassword) {
		return ErrPassword
	} else if err != nil {
		return damaged(err)
	}
	plain := raw
	if zipaes.Method(&f.FileHeader) == zip.Deflate {
		plain = flate.NewReader(raw)
	}
	source := &blamed{r: io.LimitReader(interruptible{ctx, plain}, int64(f.UncompressedSize64)+1)}
	n, err := io.Copy(w, source)
	if err != nil && source.err == nil {
		return err
	}
	if err == nil && uint64(n) != f.UncompressedSize64 {
		err = errors.New("a file in it has the wrong size")
	}
	if err == nil {
		_, err = io.Copy(io.Discard, raw) // its end checks that nothing was changed
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

// blamed remembers its reader's failure, so that a full disk is not taken for damage.
type blamed struct {
	r   io.Reader
	err error
}

func (b *blamed) Read(p []byte) (int, error) {
	n, err := b.r.Read(p)
	if err != io.EOF { //nolint:errorlint // readers return it bare
		b.err = err
	}
	return n, err
}
