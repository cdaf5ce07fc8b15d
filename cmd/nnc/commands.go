package main

import "github.com/spf13/cobra"

// commands lists the commands in the order that help shows them.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.newTrainCommand(),
		a.newTestCommand(),
		a.newPredictCommand(),
		a.newCVCommand(),
		a.newTuneCommand(),
		a.newExplainCommand(),
		a.newExportCommand(),
		a.newPerceptronCommand(),
		a.newInspectCommand(),
		a.newInitCommand(),
	}
}
