package config

// Search is how cv and tune try models.
type Search struct {
	Folds int `key:"folds" default:"5" range:"[2,)" help:"parts that cv divides the rows into, each judging a model trained on the others"`
}
