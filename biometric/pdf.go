package biometric

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/pdfcpu/pdfcpu/pkg/api"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
)

// maxPDF is the size up to which a PDF is rewritten, which happens in memory.
const maxPDF = 256 << 20

func mayRewritePDF(file *io.SectionReader) bool {
	if file.Size() > maxPDF {
		return false
	}
	text, err := io.ReadAll(fromStart(file))
	return err == nil && bytes.Contains(text[:min(len(text), 1024)], []byte("%PDF-")) &&
		!bytes.Contains(text, []byte("/ByteRange")) && !bytes.Contains(text, []byte("/Encrypt"))
}

func pdfSettings(password string) *model.Configuration {
	settings := model.NewStatelessConfiguration() // any other writes to the user's settings folder
	settings.UserPW, settings.OwnerPW = password, password
	settings.EncryptUsingAES, settings.EncryptKeyLength, settings.Permissions = true, 256, model.PermissionsAll
	return settings
}

// encryptPDF puts the lock in a comment after the PDF, and then repeats its last lines, which readers look for at the end.
func encryptPDF(ctx context.Context, w io.Writer, file *io.SectionReader, password, lock string) error {
	var encrypted bytes.Buffer
	if err := api.Encrypt(ctx, file, &encrypted, pdfSettings(password)); err != nil {
		return fmt.Errorf("the PDF cannot be encrypted as it is (%w); protect it inside a ZIP instead", err)
	}
	end := regexp.MustCompile(`startxref\s+\d+\s+%%EOF\s*$`).Find(encrypted.Bytes()[max(0, encrypted.Len()-100):])
	if end == nil {
		return errors.New("the encrypted PDF does not end as it should; protect it inside a ZIP instead")
	}
	fmt.Fprintf(&encrypted, "\n%%%s\n%s", lock, end)
	_, err := encrypted.WriteTo(w)
	return err
}

func decryptPDF(ctx context.Context, w io.Writer, file *io.SectionReader, password string) error {
	var plain bytes.Buffer
	switch err := api.Decrypt(ctx, file, &plain, pdfSettings(password)); {
	case errors.Is(err, pdfcpu.ErrWrongPassword):
		return ErrPassword
	case err != nil:
		return damaged(err)
	}
	_, err := plain.WriteTo(w)
	return err
}
