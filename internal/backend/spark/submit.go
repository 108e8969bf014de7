package spark

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sparkrepro/repro/internal/backend"
	"github.com/sparkrepro/repro/internal/sys/process"
)

// submit runs the job in a driver of its own, in scratch space that is emptied even if the driver is killed.
// A cluster ends the executors of a driver that has gone.
func (b *Backend) submit(ctx context.Context, job job) (done result, err error) {
	scratch, err := os.MkdirTemp(b.dir.Scratch, "spark-")
	if err != nil {
		return done, err
	}
	defer os.RemoveAll(scratch)
	settings, err := job.settings(scratch)
	if err != nil {
		return done, err
	}
	if err := b.closeIdleBeyond(b.spareMemory() - footprint(settings)); err != nil {
		return done, err
	}
	resultFile := filepath.Join(scratch, "result.json")
	spec, err := b.install.Command(settings, scratch, append([]string{"--class", "repro.jobs.Main", job.jar}, job.args(resultFile)...)...)
	if err != nil {
		return done, err
	}
	spec.Timeout = job.Timeout
	ran, err := process.Run(ctx, spec)
	if done, err = job.read(resultFile, ran.Log, err); err != nil {
		return done, err
	}
	return done, done.trust(job)
}

// args are those of Main.scala.
func (j job) args(resultFile string) []string {
	args := []string{resultFile, j.input}
	for name, value := range j.Params {
		if !settingName.MatchString(name) {
			args = append(args, name+"="+value)
		}
	}
	return args
}

// read returns the result of a job that ended with that log and error.
func (j job) read(resultFile, log string, ended error) (done result, err error) {
	if ended != nil {
		err = backend.WithLog("spark-submit", ended, log)
	} else if err = done.load(resultFile); err != nil {
		err = backend.WithLog("spark-submit left no result", err, log)
	} else if done.Error != "" {
		err = fmt.Errorf("the Spark job failed: %s", done.Error)
	}
	if err != nil {
		return done, errors.New(backend.Conceal(err.Error(), j.Secrets))
	}
	return done, nil
}

func (r *result) load(file string) error {
	encoded, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, r)
}
