package webdav

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlyASafeAddressIsOpened(t *testing.T) {
	for address, safe := range map[string]bool{
		"https://dav.example.org/jobs": true, "http://127.0.0.1:8080": true, "http://dav.example.org": false,
		"dav.example.org": false, "https://ann:secret@dav.example.org": false, "https://dav.example.org/?secret": false,
	} {
		if _, err := Open(Place{URL: address}); (err == nil) != safe || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect))
	defer server.Close()
	folder, _ := Open(Place{URL: server.URL})
	if _, err := folder.List(t.Context(), "open/"); err == nil || !strings.Contains(err.Error(), "does not follow") {
		t.Fatal(err)
	}
}

const listing = `<m:multistatus xmlns:m="DAV:">
<m:response><m:href>/open</m:href><m:propstat><m:prop><m:resourcetype><m:collection/></m:resourcetype></m:prop></m:propstat></m:response>
<m:response><m:href>https://dav.example.org/open/a%20b.zip</m:href>
<m:propstat><m:prop><m:getcontentlength>7</m:getcontentlength></m:prop></m:propstat></m:response></m:multistatus>`

func TestAListingGivesFilesAndNoFolders(t *testing.T) {
	if files, err := readListing(strings.NewReader(listing)); err != nil || len(files) != 1 || files[0] != (File{Name: "a b.zip", Size: 7}) {
		t.Fatal(files, err)
	}
}

func FuzzListing(f *testing.F) {
	f.Add(listing)
	f.Fuzz(func(t *testing.T, text string) {
		files, _ := readListing(strings.NewReader(text))
		for _, file := range files {
			if strings.Contains(file.Name, "/") {
				t.Fatalf("%q is no name of a file", file.Name)
			}
		}
	})
}
