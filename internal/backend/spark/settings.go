package spark

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/internal/experiment"
	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/spark"
)

const (
	loopback   = spark.Loopback
	meterClass = "org.apache.spark.storage.Meter"
	mebibyte   = 1 << 20

	driverOptions = "spark.driver.defaultJavaOptions"
)

// heapPerInputByte bounds the memory that each workload needs with no limit. It lists those written in Scala.
var heapPerInputByte = map[string]int64{"kmeans": 2, "kmeans-pass": 2, "bayes": 6, "nweight": 40, "pagerank": 3, "sum": 2, "sort": 14}

// isStorageLevel reports whether a method is only a level, which the job chooses with no help from the plugin.
func isStorageLevel(method engine.Method) bool { return method.Level() != engine.MemoryAndDisk }

// job is a task that is ready to submit.
type job struct {
	experiment.Task
	jar, input string
	inputBytes int64
	// sizing is zero if memory is not limited.
	sizing sizing
	// classes is the JVM's option for an archive of classes, or empty.
	classes string
}

func (j job) limited() bool { return j.Values.Memory != param.MemoryLimit{} }

// limit is the storage memory of all executors together, or zero for no limit.
func (j job) limit() int64 { return j.Values.Memory.Bytes(j.sizing.cachedBytes) }

// value returns a parameter's real value, even a secret one.
func (j job) value(name string) string { return cmp.Or(j.Secrets[name], j.Params[name]) }

func (j job) master() string {
	if master := j.value(masterParam); master != localMaster {
		return master
	}
	return "local[" + j.Params[param.Tasks] + "]"
}

func (j job) local() bool { return isLocal(j.master()) }

// settings returns all of Spark's settings for the job. The user's replace ours.
func (j job) settings(scratch string) (map[string]string, error) {
	settings := map[string]string{
		"spark.master":            j.master(),
		"spark.app.name":          "repro " + j.Params[param.Workload],
		"spark.submit.deployMode": "client",
		"spark.ui.enabled":        "false",
		"spark.log.level":         "ERROR",
		"spark.sql.warehouse.dir": filepath.Join(scratch, "warehouse"),
		// A killed JVM cannot tidy up, so all that it writes goes where we do.
		driverOptions: "-XX:-UsePerfData " + strconv.Quote("-Djava.io.tmpdir="+scratch),

		"spark.serializer":                "org.apache.spark.serializer.KryoSerializer",
		"spark.kryoserializer.buffer.max": "2047m",
		"spark.driver.maxResultSize":      "0",
		"spark.sql.shuffle.partitions":    j.Params["partitions"],
	}
	j.addPlacement(settings, scratch)
	if j.Values.Objects {
		j.addStockMemory(settings)
		j.addJVM(settings)
		settings["spark.serializer"] = "repro.jobs.PooledKryo"
	} else {
		j.addTuning(settings)
		j.addMemory(settings)
	}
	if j.local() && j.Params[heapParam] == roomy {
		settings["spark.driver.memory"] = fmt.Sprintf("%dm", 4*spark.HeapBytes(settings["spark.driver.memory"])/mebibyte)
	}
	for name := range j.Params {
		if settingName.MatchString(name) {
			settings[name] = j.value(name)
		}
	}
	j.addPlugins(settings)
	if settings["spark.driver.host"] == "" {
		return nil, spark.ErrNoDriverHost
	}
	return settings, nil
}

func (j job) addPlacement(settings map[string]string, scratch string) {
	if spark.OnThisMachine(j.master()) && j.Params["spark.driver.host"] == "" {
		settings["spark.driver.host"], settings["spark.driver.bindAddress"] = loopback, loopback
	}
	if shared := j.value(sharedInputParam); shared != "" {
		settings["spark.repro.sharedInput"] = shared
	}
	if j.local() {
		settings["spark.local.dir"] = scratch
		return
	}
	settings["spark.cores.max"] = j.Params[param.Tasks]
	settings["spark.scheduler.minRegisteredResourcesRatio"] = "1"
}

// addTuning suits Spark to records that are large arrays.
func (j job) addTuning(settings spark.Settings) {
	settings["spark.kryo.referenceTracking"] = "false"
	settings["spark.shuffle.sort.bypassMergeThreshold"] = "0" // One file for each task, and not one for each pair of them.
	settings["spark.task.maxDirectResultSize"] = "128m"       // Larger results would pass through the cache.
	if j.local() {
		settings["spark.shuffle.compress"], settings["spark.shuffle.checksum.enabled"] = "false", "false" // There is no network.
	}
}

// addMemory gives the heap Spark's usual proportions, and sets the pool for storage and execution to the byte.
func (j job) addMemory(settings spark.Settings) {
	const largePool = 2400 * mebibyte
	pool := cmp.Or(j.limit(), j.inputBytes*heapPerInputByte[j.Params[param.Workload]])
	if j.local() {
		settings["spark.driver.memory"] = spark.HeapFor(pool)
	}
	if !j.limited() {
		// The collection between calls would give the heap back, and each warm call would pay to grow it again.
		settings[driverOptions] += " -XX:MaxHeapFreeRatio=100"
		return
	}
	each := pool / int64(j.sizing.executors)
	settings.SetPool(each)
	// Spark claims 1 MiB before it sees each block. In a small pool that would cause most drops.
	if each < largePool {
		settings["spark.storage.unrollMemoryThreshold"] = strconv.FormatInt(max(1024, each/(largePool/mebibyte)), 10)
	}
}

func (j job) addPlugins(settings spark.Settings) {
	// The meter comes after the plugin, whose counts it reads.
	settings.Prepend("spark.plugins", spark.PluginClass+","+meterClass)
	settings[spark.MethodSetting] = string(engine.Baseline)
	if sizes := j.Params[sizesParam]; sizes != "" {
		settings["spark.repro.sizes"] = sizes
	}
	if method := j.Params[param.Method]; slices.Contains(spark.PluginMethods, method) {
		settings[spark.MethodSetting] = method
		settings["spark.repro.window"] = j.Params[param.Window]
		settings["spark.repro.readBypassFrom"] = j.Params[param.ReadBypassFrom]
		settings["spark.repro.writeBypassBelow"] = j.Params[param.WriteBypassBelow]
	}
}
