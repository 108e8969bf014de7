package repro.jobs

import java.io.File

import com.fasterxml.jackson.databind.ObjectMapper
import com.fasterxml.jackson.module.scala.DefaultScalaModule
import org.apache.commons.lang3.exception.ExceptionUtils
import org.apache.spark.{HashPartitioner, SparkConf, SparkContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.storage.{Meter, StorageLevel}

/** A job's output, in the layout that the workload's Go package describes, and the seconds of each call if it makes several. */
final case class Answer(ints: Array[Long], floats: Array[Double] = Array.empty, calls: Seq[Double] = Nil)

/** What a workload works with. */
final class Job(val sc: SparkContext, val params: Map[String, String], val input: Input) {
  /** The level under test. */
  val level: StorageLevel = {
    val serialized = params.get("storage").contains("serialized")
    params.get("method") match {
      case Some("disk-only") => StorageLevel.DISK_ONLY
      case Some("memory-only") => if (serialized) StorageLevel.MEMORY_ONLY_SER else StorageLevel.MEMORY_ONLY
      case _ => if (serialized) StorageLevel.MEMORY_AND_DISK_SER else StorageLevel.MEMORY_AND_DISK
    }
  }
  /** The blocks of all cached datasets. Computing more than these is computing again. */
  var cachedBlocks = 0L

  /** Whether the input is the user's own. The workload's Go package says what that changes. */
  val ownData: Boolean = params.contains("data")

  def int(name: String): Int = params(name).toInt

  /** Returns a cached copy. The given dataset stays uncached. */
  def cache[T: scala.reflect.ClassTag](rdd: RDD[T], name: String): RDD[T] = {
    cachedBlocks += rdd.getNumPartitions
    rdd.mapPartitions { block => Meter.computedBlocks.incrementAndGet(); block }.setName(name).persist(level)
  }
}

/** Runs one workload once. Arguments: the file for the result, the input's folder, then NAME=VALUE parameters. */
object Main {
  private val workloads = Map[String, Job => Answer](
    "kmeans" -> (new KMeans(_).run()), "kmeans-pass" -> (new KMeans(_).timePasses()), "bayes" -> Bayes.run,
    "nweight" -> NWeight.run, "pagerank" -> PageRank.run, "sum" -> Offload.sum, "sort" -> Offload.sort) ++ Repeated.workloads

  private[jobs] val json = new ObjectMapper().registerModule(DefaultScalaModule)

  def main(args: Array[String]): Unit = {
    run(new SparkConf(), args.toSeq)
    System.exit(0) // A context that failed to start may leave threads behind.
  }

  /** Runs the job in a new context, which has nothing cached and no files. */
  private[jobs] def run(conf: SparkConf, args: Seq[String]): Unit = {
    val params = args.drop(2).map(_.split("=", 2)).map(pair => pair(0) -> pair(1)).toMap
    val records = Seq(classOf[Vectors], classOf[Lists], classOf[Edges], classOf[Parcel], classOf[Triplets], classOf[Links])
    // registerKryoClasses would also replace a serializer that the user chose.
    conf.setIfMissing("spark.kryo.classesToRegister", records.map(_.getName).mkString(","))
    val result = try {
      val sc = new SparkContext(conf)
      try measure(sc, args(1), params) finally sc.stop()
    } catch {
      case e: Exception => Map("error" -> ExceptionUtils.getRootCauseMessage(e).linesIterator.next())
    }
    json.writeValue(new File(args(0)), result)
  }

  private def measure(sc: SparkContext, folder: String, params: Map[String, String]): Map[String, Any] = {
    val job = new Job(sc, params, Input.open(sc, folder, params))
    val overObjects = params.get("records").contains("objects")
    warmUp(sc)
    if (overObjects && params("workload") == "bayes") MLlibBayes.warmUp(sc)
    val meter = new Meter.Session(sc)
    val start = System.nanoTime()
    val answer = (if (overObjects) Objects.workloads else workloads)(params("workload"))(job)
    val seconds = (System.nanoTime() - start) / 1e9
    Map(
      "seconds" -> seconds, "calls" -> answer.calls, "executors" -> meter.readings(), "shuffle_bytes" -> meter.shuffleBytes(),
      "datasets" -> meter.datasets(), "cached_blocks" -> job.cachedBlocks, "spark" -> sc.version, "java" -> System.getProperty("java.version"),
      "ints" -> answer.ints, "float_bits" -> answer.floats.map(java.lang.Double.doubleToRawLongBits))
  }

  /** Loading the scheduler's and the shuffle's classes is start-up, and so is waiting for executors. */
  private def warmUp(sc: SparkContext): Unit =
    sc.parallelize(0 until sc.defaultParallelism).map(i => (i, i)).partitionBy(new HashPartitioner(sc.defaultParallelism)).collect()
}
