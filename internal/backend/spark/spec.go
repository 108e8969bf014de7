package spark

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/workloads"
)

// Spec declares the backend.
var Spec = &param.BackendSpec{
	Name:     "spark",
	Params:   params,
	Unlisted: setting,
	Secret:   isSecret,
	Metrics:  []workloads.Metric{{Unit: gcSeconds}, {Unit: readBackSeconds}},
	Takes:    takes,
	Note:     note,
	Startup:  10 * time.Second, // for a new JVM to start and to warm up
	Growth:   2,
	AtQuick:  warmAtQuick,
	Remote:   func(cell store.Params) bool { return !isLocal(cell[masterParam]) },
}

const (
	masterParam      = "master"
	sharedInputParam = "shared-input"
	storageParam     = "storage"
	sizesParam       = "sizes"
	heapParam        = "heap"
	roomy            = "roomy"
	jvmParam         = "jvm"
	warm             = "warm"
	// localMaster is the default master. N stands for the cell's tasks.
	localMaster = "local[N]"
)

// The units that only Spark measures.
const (
	gcSeconds       = "gc-sec/op"
	readBackSeconds = "read-back-sec/op"
)

var (
	settingName = regexp.MustCompile(`^spark(\.[\w-]+)+$`)
	ownSetting  = regexp.MustCompile(`^spark\.(master|submit\.deployMode|testing(\..*)?|repro\..*)$`)
	masterURL   = regexp.MustCompile(`^(local(\[(N|\*|[1-9]\d*)\])?|yarn|(spark|k8s)://\S+)$`)
	// Wider than Spark's own spark.redaction.regex, which it likewise applies to names and values.
	secretWords = regexp.MustCompile(`(?i)secret|passw(or)?d|passphrase|pwd|token|credential|authorization|(access|account|api|private|encryption)[._-]?key|[._]key$|[._]sas[._]|[?&]sig=|://[^/@\s]*:[^@\s]*@`)
)

func params(workload *workloads.Workload) []param.Spec {
	specs := []param.Spec{param.Text(masterParam, localMaster, checkMaster), param.Text(sharedInputParam, "", checkSetting)}
	if !workload.Caches {
		specs = append(specs, param.Choice("api", "rdd", "rdd", "dataframe", "arrays"))
	}
	if workload.Objects != nil {
		specs = append(specs, param.RecordsSpec(), param.Optional(heapParam, "stock", roomy), param.Optional(jvmParam, "fresh", warm),
			param.Optional(storageParam, "deserialized", "serialized"), param.Optional(sizesParam, "estimated", "remembered"))
	}
	return specs
}

// setting finds one of Spark's own settings, which pass through.
func setting(name string) (param.Spec, bool) {
	if !settingName.MatchString(name) {
		return param.Spec{}, false
	}
	return param.Text(name, "", func(text string) error {
		if ownSetting.MatchString(name) {
			return errors.New("repro sets this itself; use the parameters master, method and memory")
		}
		return checkSetting(text)
	}), true
}

func checkSetting(text string) error {
	switch text {
	case "":
		return errors.New("the value is empty; give one, or leave the parameter out")
	case param.Concealed:
		return fmt.Errorf("%s stands for a secret that was not stored; give the real value", text)
	}
	return nil
}

func checkMaster(text string) error {
	if masterURL.MatchString(text) {
		return nil
	}
	if isSecret(masterParam, text) {
		text = param.Concealed
	}
	return fmt.Errorf("%q is not a Spark master; write one like %s, spark://HOST:7077, yarn or k8s://HOST:PORT", text, localMaster)
}

func isLocal(master string) bool { return strings.HasPrefix(master, "local") }

func isSecret(name, value string) bool {
	ours := strings.HasPrefix(name, "spark.") || name == masterParam || name == sharedInputParam
	return ours && (secretWords.MatchString(name) || secretWords.MatchString(value))
}

// takes leaves a cell that names a device to the engine, so that Spark is the baseline of an offload.
func takes(cell store.Params, workload *workloads.Workload) bool {
	i := slices.IndexFunc(workload.Params, func(p workloads.Param) bool { return p.Name == param.Device })
	if i < 0 {
		return true
	}
	if device := cell[param.Device]; !slices.Contains(workload.Params[i].Choices, "none") || (device != "none" && device != "auto") {
		return false
	}
	cell[param.Device] = "none"
	return true
}

// warmAtQuick spares a small job over objects the compiling, which is up to two thirds of its time in a new JVM.
func warmAtQuick(cell store.Params) store.Params {
	if cell[param.Records] == param.Objects && isLocal(cell[masterParam]) {
		return store.Params{jvmParam: warm}
	}
	return nil
}

func note(cells []store.Params) string {
	if !slices.ContainsFunc(cells, func(cell store.Params) bool { return cell[param.Method] != "" }) {
		return "In this run Spark is the baseline, device none, whatever the notes below say of the engine. Times leave out the start of the JVM."
	}
	leftOut := "the start of the JVM"
	if slices.ContainsFunc(cells, func(cell store.Params) bool { return cell[jvmParam] == warm }) {
		leftOut += ", and with jvm=warm its compiling too: such samples share a JVM, each in a new Spark context"
	}
	return "Spark's input and spill files go through the page cache, so its times show decoding and memory management more than a disk. " +
		"They leave out " + leftOut + ". Spark's counts are not exact, and a memory share is of the size that Spark itself caches."
}
