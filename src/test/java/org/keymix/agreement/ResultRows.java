package org.keymix.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.keymix.io.InputFile;
import org.keymix.table.read.TextTable;

/** A selection of rows of a CSV result file, from keymix or a reference implementation. */
record ResultRows(TextTable table, List<Integer> rowIndices) {
  static ResultRows readCsv(Path file) {
    TextTable table = TextTable.readTable(InputFile.of(file));
    return new ResultRows(table, IntStream.range(0, table.getRowCount()).boxed().toList());
  }

  ResultRows filterBy(String column, String label) {
    return new ResultRows(
        table,
        splitRows().stream()
            .filter(row -> row.getText(column).equals(label))
            .map(ResultRows::getSingleRowIndex)
            .toList());
  }

  /** Returns one single-row selection per row. */
  List<ResultRows> splitRows() {
    return rowIndices.stream().map(row -> new ResultRows(table, List.of(row))).toList();
  }

  String getText(String column) {
    return table.parseVerbatim(column).label(getSingleRowIndex());
  }

  double getNumber(String column) {
    return Double.parseDouble(getText(column));
  }

  private int getSingleRowIndex() {
    assertThat(rowIndices).as("matching rows in %s", table.getSource().getName()).hasSize(1);
    return rowIndices.getFirst();
  }
}
