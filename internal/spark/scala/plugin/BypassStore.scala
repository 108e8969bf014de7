package org.apache.spark.storage

import java.util.function.Supplier

import scala.collection.mutable
import scala.reflect.ClassTag

import com.codahale.metrics.Gauge
import org.apache.spark.SparkEnv
import org.apache.spark.api.plugin.PluginContext
import org.apache.spark.memory.{MemoryManager, MemoryMode}
import org.apache.spark.storage.memory.{MemoryStore, PartiallySerializedBlock, PartiallyUnrolledIterator}
import org.apache.spark.util.io.ChunkedByteBuffer
import repro.Controller

/**
 * Spark's memory store, with the two bypasses. A bypass only ever answers "there is no room",
 * which Spark must handle anyway. The memory manager's lock guards all state here, as it does
 * every eviction. The class is in Spark's package because what it overrides is private to that.
 */
final class BypassStore private (env: SparkEnv, blocks: BlockManager, lock: MemoryManager, val controller: Controller)
    extends MemoryStore(env.conf, blocks.blockInfoManager, env.serializerManager, lock, blocks) {

  private val sizes = mutable.HashMap[BlockId, Long]()
  private var cachedBytes, peak = 0L
  /** What to do with each victim of the eviction that is under way, if one is. */
  private var onVictim: Option[BlockId => Unit] = None
  /** The block that this thread has just written and found no room for. Spark reads it back at once. */
  private val refused = new ThreadLocal[BlockId]

  /** The most bytes of cached blocks that were in memory at once. */
  def peakBytes: Long = lock.synchronized(peak)

  private def onDisk(id: BlockId) = blocks.diskStore.contains(id)

  // Without a disk to go to, a bypassed block would be computed again on every use.
  private def maySpill(id: BlockId) = blocks.blockInfoManager.get(id).exists(_.level.useDisk)

  /** Makes one attempt to put a block into memory, unless a bypass forbids it. */
  private def admit[R](id: BlockId, refusal: => R, storedBytes: R => Option[Long])(attempt: => R): R = {
    if (!id.isRDD) return attempt
    val reading = onDisk(id)
    val secondTry = refused.get == id
    refused.remove()
    val bypassed = reading && lock.synchronized {
      controller.readFromDisk(id)
      controller.readBypass || (secondTry && controller.writeBypass)
    }
    if (bypassed) return refusal
    val result = attempt
    storedBytes(result) match {
      case Some(bytes) => lock.synchronized {
        cachedBytes += bytes - sizes.put(id, bytes).getOrElse(0L)
        peak = peak.max(cachedBytes)
      }
      case None => if (!reading) refused.set(id)
    }
    result
  }

  override def putIteratorAsValues[T](id: BlockId, values: Iterator[T], mode: MemoryMode, tag: ClassTag[T])
      : Either[PartiallyUnrolledIterator[T], Long] =
    admit[Either[PartiallyUnrolledIterator[T], Long]](id, Left(streamed(values, mode)), _.toOption)(
      super.putIteratorAsValues(id, values, mode, tag))

  // Spark calls this only to write: it reads a serialised block back with putBytes.
  override def putIteratorAsBytes[T](id: BlockId, values: Iterator[T], tag: ClassTag[T], mode: MemoryMode)
      : Either[PartiallySerializedBlock[T], Long] = {
    def attempt = super.putIteratorAsBytes(id, values, tag, mode)
    admit[Either[PartiallySerializedBlock[T], Long]](id, attempt, _.toOption)(attempt)
  }

  override def putBytes[T: ClassTag](id: BlockId, size: Long, mode: MemoryMode, bytes: () => ChunkedByteBuffer): Boolean =
    admit[Boolean](id, false, Option.when(_)(size))(super.putBytes[T](id, size, mode, bytes))

  private def streamed[T](values: Iterator[T], mode: MemoryMode) =
    new PartiallyUnrolledIterator[T](this, mode, 0L, Iterator.empty, values)

  override def evictBlocksToFreeSpace(request: Option[BlockId], space: Long, mode: MemoryMode): Long = lock.synchronized {
    def evict(count: BlockId => Unit) = {
      onVictim = Some(count)
      try super.evictBlocksToFreeSpace(request, space, mode)
      finally onVictim = None
    }
    request.filter(_.isRDD) match {
      case None => evict(_ => ()) // Execution memory, a broadcast or a task's result.
      case Some(id) if onDisk(id) => evict(_ => controller.droppedByRead())
      case Some(id) if controller.writeBypass && maySpill(id) => 0L
      case _ => evict(controller.droppedByWrite)
    }
  }

  override def remove(id: BlockId): Boolean = lock.synchronized {
    val removed = super.remove(id)
    cachedBytes -= sizes.remove(id).getOrElse(0L)
    onVictim match {
      case Some(count) if removed && id.isRDD =>
        controller.evictions += 1
        count(id)
      case _ => controller.removed(id)
    }
    removed
  }

  /** Makes each call into Spark that the overrides make, so that a missing one shows before any job runs. */
  private def rehearse(): Unit = {
    val id: BlockId = RDDBlockId(-1, -1)
    require(id.isRDD && !onDisk(id) && !maySpill(id) && !remove(id) && !streamed(Iterator.empty, MemoryMode.ON_HEAP).hasNext)
    new BlockInfo(StorageLevel.NONE, ClassTag.Any, false).level.useDisk
    for (name <- Seq("putIteratorAsValues", "putIteratorAsBytes", "putBytes", "evictBlocksToFreeSpace", "remove")) {
      val ours = classOf[BypassStore].getDeclaredMethods.find(_.getName == name).get
      val theirs = classOf[MemoryStore].getMethod(name, ours.getParameterTypes: _*)
      require(theirs.getReturnType == ours.getReturnType, s"MemoryStore.$name has changed")
    }
  }
}

object BypassStore {
  /** Replaces this executor's memory store, or throws and changes nothing. Returns what sums up its counts. */
  def install(context: PluginContext): Supplier[String] = {
    val env = SparkEnv.get
    val (blocks, memory) = (env.blockManager, env.memoryManager)
    val stock = blocks.memoryStore
    require(stock.getClass == classOf[MemoryStore], "something else has replaced the memory store")
    val controller = new Controller(context.conf)
    val store = new BypassStore(env, blocks, memory, controller)
    store.rehearse()
    val field = classOf[BlockManager].getDeclaredField("memoryStore")
    field.setAccessible(true)
    def gauge(name: String)(count: => Long) =
      context.metricRegistry.register(name, new Gauge[Long] { def getValue: Long = memory.synchronized(count) })
    gauge("writeDrops")(controller.writeDrops)
    gauge("readDrops")(controller.readDrops)
    gauge("switches")(controller.switches)
    memory.synchronized {
      require(memory.storageMemoryUsed == 0, "the memory store is already in use")
      field.set(blocks, store)
      try memory.setMemoryStore(store)
      catch {
        case e: LinkageError =>
          field.set(blocks, stock)
          throw e
      }
    }
    () => memory.synchronized(s"${controller.summary}, at most ${store.peakBytes} bytes cached in memory")
  }
}
