package org.apache.spark.storage

import java.lang.management.ManagementFactory
import java.nio.file.{Files, Paths}
import java.util.{Map => JavaMap}
import java.util.concurrent.LinkedBlockingQueue
import java.util.concurrent.atomic.AtomicLong

import scala.collection.JavaConverters._
import scala.collection.mutable
import scala.util.Try

import com.sun.management.OperatingSystemMXBean
import org.apache.spark.{ExecutorAllocationClient, SparkContext, SparkEnv}
import org.apache.spark.api.plugin.{DriverPlugin, ExecutorPlugin, PluginContext, SparkPlugin}
import org.apache.spark.rpc.{RpcCallContext, RpcEndpoint, RpcEndpointRef, RpcEnv}
import org.apache.spark.scheduler.{SparkListener, SparkListenerStageCompleted}

/** Lets the driver ask each executor what it counted and used. Nothing is sent while the job runs. */
class Meter extends SparkPlugin {
  override def driverPlugin(): DriverPlugin = new DriverPlugin {
    override def receive(executor: Any): AnyRef = {
      Meter.arrivals.put(executor.asInstanceOf[RpcEndpointRef])
      null
    }
  }

  override def executorPlugin(): ExecutorPlugin = new ExecutorPlugin {
    override def init(context: PluginContext, extra: JavaMap[String, String]): Unit =
      context.send(SparkEnv.get.rpcEnv.setupEndpoint("repro-meter", new ExecutorMeter(SparkEnv.get)))
  }
}

object Meter {
  /** Counts of this JVM's tasks. */
  val inputBytes, computedBlocks = new AtomicLong

  private val arrivals = new LinkedBlockingQueue[RpcEndpointRef]

  /** Forgets a context that has stopped. */
  def reset(): Unit = {
    Seq(inputBytes, computedBlocks).foreach(_.set(0))
    arrivals.clear()
  }

  /** Meters the executors from now on. Make it once they have registered with the driver. */
  final class Session(sc: SparkContext) extends SparkListener {
    private val shuffled = new AtomicLong
    private val lineage = new Lineage
    private val executors = Seq.fill(sc.schedulerBackend match {
      case cluster: ExecutorAllocationClient => cluster.getExecutorIds().size
      case _ => 1
    })(arrivals.take())
    sc.listenerBus.waitUntilEmpty()
    sc.addSparkListener(this)
    executors.foreach(_.askSync[Boolean]("start"))

    override def onStageCompleted(event: SparkListenerStageCompleted): Unit = {
      lineage.add(event.stageInfo)
      val metrics = event.stageInfo.taskMetrics
      shuffled.addAndGet(metrics.shuffleReadMetrics.totalBytesRead + metrics.shuffleWriteMetrics.bytesWritten)
    }

    /** One reading from each executor, also from those that joined late. */
    def readings(): Seq[Map[String, Any]] = (executors ++ arrivals.asScala).map(_.askSync[Map[String, Any]]("read"))

    def datasets(): Seq[Map[String, Any]] = {
      sc.listenerBus.waitUntilEmpty()
      lineage.all
    }

    def shuffleBytes(): Long = {
      sc.listenerBus.waitUntilEmpty()
      shuffled.get
    }
  }
}

/** Its messages hold only standard classes, since Spark's network threads cannot load ours. */
private class ExecutorMeter(env: SparkEnv) extends RpcEndpoint {
  override val rpcEnv: RpcEnv = env.rpcEnv
  private val events = mutable.ArrayBuffer[Map[String, Any]]()
  private var began = System.nanoTime()
  private val store = Some(env.blockManager.memoryStore).collect { case ours: BypassStore => ours }
  private var before = usage()
  private val uses = new Uses

  store.foreach(_.onUse = uses.add)
  store.foreach(_.controller.listener = kind => events += Map("at" -> (System.nanoTime() - began) / 1000 / 1e6, "kind" -> kind))

  override def receiveAndReply(context: RpcCallContext): PartialFunction[Any, Unit] = {
    case "start" =>
      env.memoryManager.synchronized {
        began = System.nanoTime()
        before = usage()
      }
      context.reply(true)
    case "read" => context.reply(env.memoryManager.synchronized(reading()))
  }

  private def reading(): Map[String, Any] = {
    val used = usage().map { case (unit, value) => unit -> (value - before(unit)) }
    val peak = procLine("status", "VmHWM").map("peak-rss-B/op" -> 1024 * _)
    val disk = store.flatMap(_.disk)
    Map[String, Any](
      "plugin" -> store.exists(_.on),
      "metrics" -> (used ++ peak),
      "heap_bytes" -> Runtime.getRuntime.maxMemory,
      "storage_bytes" -> (env.memoryManager.maxOnHeapStorageMemory + env.memoryManager.onHeapExecutionMemoryUsed),
      "cached_bytes" -> store.fold(0L)(_.peakBytes),
      "computed_blocks" -> Meter.computedBlocks.get,
      "input_bytes" -> Meter.inputBytes.get,
      "disk_read_bytes" -> disk.fold(0L)(_.read.get),
      "disk_write_bytes" -> disk.fold(0L)(_.written.get),
      "uses" -> uses.all,
      "events" -> events.toList)
  }

  private def usage(): Map[String, Double] = {
    val cpu = ManagementFactory.getPlatformMXBean(classOf[OperatingSystemMXBean]).getProcessCpuTime
    val pauses = ManagementFactory.getGarbageCollectorMXBeans.asScala.map(_.getCollectionTime)
    (Some(cpu).filter(_ >= 0).map("cpu-sec/op" -> _ / 1e9) ++
      Some(pauses).filter(_.forall(_ >= 0)).map("gc-sec/op" -> _.sum / 1e3) ++
      store.map("read-back-sec/op" -> _.readBackNanos.get / 1e9) ++
      procLine("io", "read_bytes").map("os-read-B/op" -> _) ++
      procLine("io", "write_bytes").map("os-write-B/op" -> _)).toMap
  }

  /** None where the system has no such file. */
  private def procLine(file: String, key: String): Option[Double] =
    Try(Files.readAllLines(Paths.get("/proc/self", file)).asScala).toOption
      .flatMap(_.find(_.startsWith(key + ":"))).map(_.split("\\s+")(1).toDouble)
}
