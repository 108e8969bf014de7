package repro.jobs

import java.lang.management.ManagementFactory

import scala.io.Source

import com.sun.management.OperatingSystemMXBean
import org.apache.spark.SparkConf
import org.apache.spark.storage.Meter

/** One job: its arguments for Main, and the settings in which it differs from the others of its JVM. */
final case class Request(args: Seq[String], settings: Map[String, String])

/** Runs a job for each line of its input, so that later ones find their code compiled. Argument: the line to print after each. */
object Resident {
  private val GlanceMillis = 100L
  private val MostGlances = 200

  def main(args: Array[String]): Unit = {
    for (line <- Source.fromInputStream(System.in, "UTF-8").getLines()) {
      val request = Main.json.readValue(line, classOf[Request])
      Main.run(new SparkConf().setAll(request.settings), request.args)
      Meter.reset()
      System.gc() // One job's garbage is not the next one's cost.
      awaitQuiet()
      println(args(0))
    }
    System.exit(0)
  }

  /** The compiler works on after a job, and would take a core from the next sample. */
  private def awaitQuiet(): Unit = {
    val system = ManagementFactory.getPlatformMXBean(classOf[OperatingSystemMXBean])
    def busy = {
      val before = system.getProcessCpuTime
      Thread.sleep(GlanceMillis)
      (system.getProcessCpuTime - before) / 1000000 > GlanceMillis / 4
    }
    (1 to MostGlances).forall(_ => busy)
  }
}
