// Prints, as JSON, the compiler's complaint for each line of the file that has one.
const ts = require("typescript");

const file = process.argv[2];
const options = { strict: true, noEmit: true, types: [], lib: ["lib.es5.d.ts"], noErrorTruncation: true };
const program = ts.createProgram([file], options);
const complaints = {};
for (const found of ts.getPreEmitDiagnostics(program, program.getSourceFile(file))) {
  const { line } = found.file.getLineAndCharacterOfPosition(found.start);
  complaints[line] = ts.flattenDiagnosticMessageText(found.messageText, " ");
}
console.log(JSON.stringify(complaints));
