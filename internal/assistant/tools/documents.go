package tools

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/ledongthuc/pdf"
)

const mostPages = 50

func pdfText(content []byte, pages string) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the reader panics on a damaged file
			err = fmt.Errorf("it is a damaged PDF: %v", cause)
		}
	}()
	document, err := pdf.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return "", err
	}
	total := document.NumPage()
	from, to, _ := strings.Cut(strings.ReplaceAll(cmp.Or(pages, "1-"+strconv.Itoa(total)), " ", ""), "-")
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(cmp.Or(to, from))
	if first < 1 || last < first || first > total {
		return "", fmt.Errorf("pages must be like 3 or 1-5, and it has %d", total)
	}
	var out strings.Builder
	for number := first; number <= min(last, total, first+mostPages-1); number++ {
		fmt.Fprintf(&out, "[page %d of %d]\n%s\n", number, total, layOut(document.Page(number).Content().Text))
	}
	return out.String(), nil
}

// layOut makes lines and words out of glyphs, between which a PDF often has only a gap.
func layOut(glyphs []pdf.Text) string {
	var out strings.Builder
	for i, glyph := range glyphs {
		switch before := glyphs[max(i-1, 0)]; {
		case math.Abs(glyph.Y-before.Y) > glyph.FontSize/2:
			out.WriteByte('\n')
		case before.W > 0 && glyph.X-before.X-before.W > glyph.FontSize/6 && before.S != " ":
			out.WriteByte(' ')
		}
		out.WriteString(strings.Trim(glyph.S, "\n\uFFFD"))
	}
	return cmp.Or(out.String(), "[no text: it may be a scan]")
}

func wordText(content []byte) (string, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return "", fmt.Errorf("it is not a Word document: %w", err)
	}
	body, err := archive.Open("word/document.xml")
	if err != nil {
		return "", fmt.Errorf("it is not a Word document: %w", err)
	}
	defer body.Close()
	var out strings.Builder
	for decoder, inText := xml.NewDecoder(io.LimitReader(body, largestFile)), false; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return out.String(), nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if inText = token.Name.Local == "t"; token.Name.Local == "tab" && len(token.Attr) == 0 {
				out.WriteByte('\t')
			}
		case xml.EndElement:
			if inText = false; token.Name.Local == "p" || token.Name.Local == "br" {
				out.WriteByte('\n')
			}
		case xml.CharData:
			if inText {
				out.Write(token)
			}
		}
	}
}

// cellText is a notebook's text, which is a string or a list of lines.
type cellText string

func (t *cellText) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = cellText(strings.Join(lines, ""))
	return nil
}

func notebookText(content []byte) (string, error) {
	var notebook struct {
		Cells []struct {
			Type    string `json:"cell_type"`
			Source  cellText
			Outputs []struct {
				Text, Ename, Evalue cellText
				Data                struct {
					Text cellText `json:"text/plain"`
				}
			}
		}
	}
	if err := json.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), &notebook); err != nil {
		return "", fmt.Errorf("it is not a notebook: %w", err)
	}
	var out strings.Builder
	for i, cell := range notebook.Cells {
		fmt.Fprintf(&out, "[cell %d, %s]\n%s\n", i+1, cell.Type, cell.Source)
		for _, output := range cell.Outputs {
			fmt.Fprintf(&out, "[output]\n%s\n",
				strings.TrimSpace(string(cmp.Or(output.Text, output.Data.Text, output.Ename+" "+output.Evalue))))
		}
	}
	return out.String(), nil
}
