package engine

import "nnc/internal/gate"

// anyTask is the number of classes to give Gates before the target has been read.
const anyTask = -1

// Gates reads the setting require, for a target with so many classes; 0 means regression.
func (j *Job) Gates(classes int) (gates []gate.Gate, err error) {
	for _, text := range j.Settings.Require {
		g, err := gate.Parse(text)
		if err == nil && classes != anyTask {
			err = gate.CheckSuits(g.Metric, classes)
		}
		if err != nil {
			return nil, j.Settings.Errorf("require", "%w", err)
		}
		gates = append(gates, g)
	}
	return gates, nil
}
