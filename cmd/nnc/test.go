package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"nnc/internal/engine"
	"nnc/internal/report"
)

func (a *app) newTestCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "test",
		Short: "Score a model on rows it was not trained on",
		Long: `Score a model on rows it was not trained on. Given the training table, even saved anew,
reordered or grown, it scores only the rows that training held out.`,
		Example: `  nnc test --config configs/penguins.yaml
  nnc test --data new.csv --model houses.bin --json
  nnc test --data new.csv --require 'rmse<=40000' --against old.bin`,
		Args: noArguments,
	}
	page := a.addReportFlag(command)
	settings := []string{"Files", "positive", "threshold", "Reading", "Gates", "threads", "kernel"}
	return a.withSettings(command, "", settings, func(ctx context.Context, job *engine.Job, _ []string) error {
		if err := page.prepare(job); err != nil {
			return err
		}
		return untilSignal(ctx, func(ctx context.Context) error {
			score, err := job.Test(ctx)
			if err != nil {
				return err
			}
			return cmp.Or(a.terminal.Score(score), page.write(ctx, job, report.TestPage(score)), score.Err())
		})
	})
}
