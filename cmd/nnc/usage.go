package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nnc/internal/config"
)

// printUsage is cobra's usage with the examples first and the many flags under headings.
func printUsage(command *cobra.Command) error {
	const width, own = 100, "Flags"
	var text strings.Builder
	usage := command.UseLine()
	if command.HasAvailableSubCommands() {
		usage = command.CommandPath() + " COMMAND [flags]"
	}
	fmt.Fprintf(&text, "Usage:\n  %s\n", usage)
	if command.HasExample() {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", command.Example)
	}
	if command.HasAvailableSubCommands() {
		text.WriteString("\nCommands:\n")
		for _, child := range command.Commands() {
			if child.IsAvailableCommand() {
				fmt.Fprintf(&text, "  %-12s%s\n", child.Name(), child.Short)
			}
		}
	}
	headings, groups := []string{own}, map[string]*pflag.FlagSet{}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		heading := append(flag.Annotations[config.GroupAnnotation], own)[0]
		if groups[heading] == nil {
			groups[heading] = new(pflag.FlagSet)
		}
		if !slices.Contains(headings, heading) {
			headings = append(headings, heading)
		}
		groups[heading].AddFlag(flag)
	})
	for _, heading := range headings {
		if group := groups[heading]; group != nil {
			fmt.Fprintf(&text, "\n%s:\n%s", heading, group.FlagUsagesWrapped(width))
		}
	}
	_, err := fmt.Fprint(command.OutOrStderr(), text.String())
	return err
}
