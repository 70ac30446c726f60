package dev.kindling.source.parquet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;

/** What a footer says of one stored column. Each mean is that of the row group with the highest. */
record ChunkSummary(double valuesPerRow, double bytesPerRow, boolean hasByteStreams) {
  /** Of a split that has no row group. */
  static final ChunkSummary EMPTY = new ChunkSummary(0, 0, false);

  static Map<ColumnPath, ChunkSummary> of(List<BlockMetaData> groups) {
    Map<ColumnPath, ChunkSummary> summaries = new HashMap<>();
    for (BlockMetaData group : groups) {
      double rows = (double) Math.max(1, group.getRowCount());
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        summaries.merge(
            chunk.getPath(),
            new ChunkSummary(
                chunk.getValueCount() / rows,
                chunk.getTotalUncompressedSize() / rows,
                chunk.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT)),
            ChunkSummary::and);
      }
    }
    return summaries;
  }

  private ChunkSummary and(ChunkSummary other) {
    return new ChunkSummary(
        Math.max(valuesPerRow, other.valuesPerRow),
        Math.max(bytesPerRow, other.bytesPerRow),
        hasByteStreams || other.hasByteStreams);
  }
}
