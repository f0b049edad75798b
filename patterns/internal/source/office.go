package source

import (
	"strings"

	"example.org/lwe/patterns/internal/model"
)

func (r *reader) office(k keys, pos model.Pos) model.Office {
	o := model.Office{
		Gather:      r.words(k["gather"], pos),
		Concatenate: r.fileLists(k["concatenate"], "files/report.pdf: [files/cover.pdf, files/chapters/*.pdf]"),
		Keys:        r.fileLists(k["keys"], "files/stock.csv: [Article]"),
	}
	for _, workbook := range r.entries(k["split"], "files/budget.xlsx: {files/sales.xlsx: Sales}") {
		if workbook.kind != mapping {
			folder := strings.TrimSuffix(r.word(workbook), "/")
			o.Split = append(o.Split, model.Share{Line: workbook.keyLine, Of: workbook.key, File: folder})
			continue
		}
		for _, share := range r.fileLists(workbook, "files/sales.xlsx: Sales") {
			o.Split = append(o.Split, model.Share{Line: share.Line, Of: workbook.key, File: share.File, Places: share.Items})
		}
	}
	return o
}

// fileLists reads a map from files to one word or a list. A comma divides nothing, since sheets and columns may have one.
func (r *reader) fileLists(n *node, example string) []model.FileList {
	var lists []model.FileList
	for _, entry := range r.entries(n, example) {
		list, before := model.FileList{Line: entry.keyLine, File: entry.key}, r.errors
		for _, item := range entry.list() {
			if word := r.word(item); word != "" {
				list.Items = append(list.Items, word)
			}
		}
		if list.Items != nil {
			lists = append(lists, list)
		} else if r.errors == before {
			r.errorf(entry.keyLine, "%s is empty; write it like %s", model.Quote(entry.key), example)
		}
	}
	return lists
}
