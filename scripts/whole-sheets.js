/**
 * read-excel-file parses a sheet in pieces, by recursion, and halves a piece whenever one takes over 7 ms. On a long
 * sheet or a busy machine they shrink to nothing, and the stack overflows. This makes the first piece the whole sheet.
 */
export function wholeSheets() {
  const setting = "INITIAL_CHUNK_SIZE = 64 * 1024";
  return {
    name: "whole-sheets",
    transform: {
      filter: { id: /read-excel-file[\\/].*[\\/]parseXml\.js$/ },
      handler: (code) => code.replace(setting, "INITIAL_CHUNK_SIZE = Infinity"),
    },
  };
}
