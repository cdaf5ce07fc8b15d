package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"nnc/internal/engine"
	"nnc/internal/report"
)

func (a *app) newTrainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "train",
		Short: "Train a model on a CSV file and save it",
		Long: `Train a model on a CSV file and save it. Only --data and --target are needed. A fifth of the
rows is held out to test it. The defaults shown are those of --preset auto, which trains an ensemble.`,
		Example: `  nnc train --data houses.csv --target price
  nnc train --config configs/penguins.yaml --hidden 32,16 --epochs 200
  nnc train --data more.csv --from networkWeights.bin --learning-rate 0.0005
  nnc train -c c.yaml --model live.bin --against live.bin --require 'auc>=0.9'`,
		Args: noArguments,
	}
	from := command.Flags().String("from", "", "go on from the model at this `path`, keeping its network, columns and scaling")
	page := a.addReportFlag(command)
	settings := []string{"Files", "Columns", "Reading", "Split", "Network", "Training", "Gates", "Running", "Records"}
	return a.withSettings(command, "", settings, func(ctx context.Context, job *engine.Job, _ []string) error {
		if err := page.prepare(job, *from); err != nil {
			return err
		}
		return untilSignal(ctx, func(ctx context.Context) error {
			job.BeforeSaving = func(r *engine.Result) error { return page.write(ctx, job, report.TrainingPage(r)) }
			result, err := job.Train(ctx, *from)
			if err != nil {
				return err
			}
			return cmp.Or(a.terminal.Result(result), result.Err())
		})
	})
}
