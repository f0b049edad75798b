package webdav

import (
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"
)

const maxListing = 32 << 20

// File is a file in a folder. Size and Modified are zero where the server does not say.
type File struct {
	Name     string
	Size     int64
	Modified time.Time
}

// List returns the files in a folder, whose name ends in a slash.
func (f *Folder) List(ctx context.Context, folder string) (files []File, err error) {
	err = f.do(ctx, request{
		method: "PROPFIND", name: folder, header: map[string]string{"Depth": "1"},
		answer: func(body io.Reader) (err error) {
			if files, err = readListing(io.LimitReader(body, maxListing)); err != nil {
				return fmt.Errorf("the listing of %s cannot be read, or is larger than %d MB: %w", f.address(folder), maxListing>>20, err)
			}
			return nil
		},
	})
	return files, err
}

// readListing reads a multistatus element (RFC 4918, section 14.16).
func readListing(r io.Reader) ([]File, error) {
	var listing struct {
		XMLName   xml.Name `xml:"DAV: multistatus"`
		Responses []struct {
			Href       string    `xml:"href"`
			Collection *struct{} `xml:"propstat>prop>resourcetype>collection"`
			Length     []string  `xml:"propstat>prop>getcontentlength"`
			Modified   []string  `xml:"propstat>prop>getlastmodified"`
		} `xml:"response"`
	}
	if err := xml.NewDecoder(r).Decode(&listing); err != nil {
		return nil, err
	}
	var files []File
	for _, response := range listing.Responses {
		href, err := url.Parse(strings.TrimSpace(response.Href))
		if err != nil || response.Collection != nil || href.Path == "" || strings.HasSuffix(href.Path, "/") {
			continue
		}
		file := File{Name: path.Base(href.Path)}
		file.Size, _ = strconv.ParseInt(strings.TrimSpace(strings.Join(response.Length, "")), 10, 64)
		file.Modified, _ = http.ParseTime(strings.TrimSpace(strings.Join(response.Modified, "")))
		files = append(files, file)
	}
	return files, nil
}
