package repro.jobs

import scala.collection.mutable
import scala.reflect.ClassTag

import org.apache.spark.{HashPartitioner, SparkEnv, TaskContext}
import org.apache.spark.rdd.{RDD, ShuffledRDD}
import org.apache.spark.serializer.{Serializer, SerializerInstance}

/**
 * Operators on datasets with one record of primitive arrays in each partition, which spares Spark
 * all per-record work. Functions get the partition's number first.
 */
object Blocks {
  def map[A, R: ClassTag](a: RDD[A])(f: (Int, A) => R): RDD[R] = a.mapPartitionsWithIndex((p, as) => as.map(f(p, _)))

  def zip[A, B: ClassTag, R: ClassTag](a: RDD[A], b: RDD[B])(f: (Int, A, B) => R): RDD[R] =
    a.zipPartitions(b)((as, bs) => holding(as, bs)(f(TaskContext.getPartitionId(), as.next(), bs.next())))

  def zip3[A, B: ClassTag, C: ClassTag, R: ClassTag](a: RDD[A], b: RDD[B], c: RDD[C])(f: (Int, A, B, C) => R): RDD[R] =
    a.zipPartitions(b, c)((as, bs, cs) => holding(as, bs, cs)(f(TaskContext.getPartitionId(), as.next(), bs.next(), cs.next())))

  /** Spark unpins a block, and closes its file, when its iterator ends. Here that is when the result's does. */
  private def holding[R](inputs: Iterator[_]*)(result: => R): Iterator[R] = {
    inputs.foreach(_.hasNext)
    Iterator.single(result) ++ {
      inputs.foreach(_.hasNext)
      Iterator.empty
    }
  }

  /** Sends pieces to the partitions that `split` names. Each gets its pieces in the order of their senders. */
  def shuffle[A, P: ClassTag](a: RDD[A])(split: (Int, A) => Iterator[(Int, P)]): RDD[Array[P]] = {
    val sent = a.mapPartitionsWithIndex((from, as) => as.flatMap(split(from, _)).map { case (to, piece) => (to, (from, piece)) })
    new ShuffledRDD[Int, (Int, P), (Int, P)](sent, new HashPartitioner(a.getNumPartitions)).setSerializer(new SharedKryo)
      .mapPartitions(pieces => Iterator.single(pieces.map(_._2).toArray.sortBy(_._1).map(_._2)))
  }

  /** Merges on the driver in partition order, so that sums round alike, and keeps no result longer than it must. */
  def aggregate[A, R: ClassTag](a: RDD[A])(f: (Int, A) => R)(merge: R => Unit): Unit = {
    val early = mutable.HashMap[Int, R]()
    var next = 0
    a.sparkContext.runJob(map(a)(f), (results: Iterator[R]) => results.toList.head, (p: Int, result: R) => {
      early(p) = result
      while (early.contains(next)) {
        merge(early.remove(next).get)
        next += 1
      }
    })
  }

  def addTo(total: Array[Double], part: Array[Double]): Unit = {
    var i = 0
    while (i < part.length) { total(i) += part(i); i += 1 }
  }

  def addTo(total: Array[Long], part: Array[Long]): Unit = {
    var i = 0
    while (i < part.length) { total(i) += part(i); i += 1 }
  }
}

/** The executor's own pool of Kryos. A shuffle's serializer travels with each task, which would otherwise build a new one. */
private final class SharedKryo extends Serializer with Serializable {
  override def newInstance(): SerializerInstance = SparkEnv.get.serializer.newInstance()
}

/** Splits ids into equal ranges, so that a partition keeps its state in arrays. */
final case class Ranges(ids: Int, partitions: Int) {
  val width: Int = (ids + partitions - 1) / partitions
  val length: Int = width * partitions
  def first(partition: Int): Int = partition * width
  def of(id: Int): Int = id / width

  /** The positions in `ids` that fall to each partition that has any, in order. */
  def split(ids: Array[Int]): Iterator[(Int, Array[Int])] = {
    val positions = Array.fill(partitions)(new mutable.ArrayBuilder.ofInt)
    var i = 0
    while (i < ids.length) { positions(of(ids(i))).addOne(i); i += 1 }
    positions.iterator.map(_.result()).zipWithIndex.collect { case (at, p) if at.nonEmpty => (p, at) }
  }

  /** Orders one partition's ids by a counting sort: the positions of row r are order(start(r) until start(r + 1)). */
  def group(partition: Int, ids: Array[Int]): (Array[Int], Array[Int]) = {
    val start = new Array[Int](width + 1)
    val order = new Array[Int](ids.length)
    val base = first(partition)
    var i = 0
    while (i < ids.length) { start(ids(i) - base) += 1; i += 1 }
    i = 1
    while (i <= width) { start(i) += start(i - 1); i += 1 }
    i = ids.length - 1
    while (i >= 0) {
      start(ids(i) - base) -= 1
      order(start(ids(i) - base)) = i
      i -= 1
    }
    (start, order)
  }
}

/** Array.map would box each element. */
object Pick {
  def ints(from: Array[Int], at: Array[Int]): Array[Int] = {
    val picked = new Array[Int](at.length)
    java.util.Arrays.setAll(picked, (i: Int) => from(at(i)))
    picked
  }

  def doubles(from: Array[Double], at: Array[Int]): Array[Double] = {
    val picked = new Array[Double](at.length)
    java.util.Arrays.setAll(picked, (i: Int) => from(at(i)))
    picked
  }
}
