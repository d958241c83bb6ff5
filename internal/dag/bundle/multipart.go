package bundle

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"

	"github.com/baram-dev/baram/internal/refusal"
)

// ReadMultipart reads the parts named "file" of a request, each under its filename. A lone archive is unpacked. An
// error is a refusal.Error, unless it is the request's own *http.MaxBytesError.
func ReadMultipart(form *multipart.Reader, limits Limits) (Files, error) {
	c := newCollector(limits.upload(), "max_upload_size")
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A form that is cut short gives an error that wraps io.EOF.
			break
		}
		if err == nil {
			err = c.addPart(part)
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return nil, err
		}
		if err != nil {
			return nil, asRefusal(err, "the multipart body")
		}
	}
	if len(c.files) == 0 {
		return nil, invalid("the upload has no files: send each as a part named file, as curl does with -F file=@dag.yaml")
	}
	files, err := c.finish()
	if err != nil {
		return nil, err
	}
	return unpackLone(files, limits)
}

func (c *collector) addPart(part *multipart.Part) error {
	// Part.FileName would drop the folders.
	_, header, err := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	switch {
	case err != nil:
		return err
	case header["name"] != "file":
		return invalid("the form has a part named %.80q: name every part file, and put options such as bundle in the URL", header["name"])
	case header["filename"] == "":
		return invalid("a part has no filename: with curl, write -F file=@dag.yaml, with the @")
	}
	return c.add(header["filename"], part)
}

// asRefusal blames the sender for an error in reading what was sent.
func asRefusal(err error, what string) error {
	if _, refusal := errors.AsType[*refusal.Error](err); refusal {
		return err
	}
	return invalid("%s is damaged or cut short: %v", what, err)
}
