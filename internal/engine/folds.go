package engine

import (
	"slices"

	"nnc/internal/data"
)

// Folder prepares to deal rows into folds as the split would divide them: by class, by group or in order.
func (j *Job) Folder(d *Dataset, rows []int32) *data.Folder {
	o := data.SplitOptions{
		Columns: slices.Concat(d.Inputs, d.Targets), Ordered: j.Settings.Order == "ordered",
		Stratified: d.Classes != nil, ClassColumn: d.Targets[0],
	}
	if d.Group != nil {
		o.Columns, o.Grouped = d.Group, true
	}
	return data.NewFolder(d.Table, rows, o)
}
