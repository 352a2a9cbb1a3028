import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import ts from "typescript";

/**
 * Writes the declarations of src/index.ts, and of the files that those refer to. It fails if one of them needs a
 * package's types, because no package is installed beside hookrun.
 * @param {string} root
 * @param {string} folder
 */
export function writePublishedTypes(root, folder) {
  const source = join(root, "src");
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const published = new Set([join(source, "index.ts")]);
  const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
  const program = ts.createProgram([...published], { ...options, ...emitting });

  for (const file of published) {
    let text = "";
    program.emit(program.getSourceFile(file), (_, emitted) => (text = emitted));
    if (text === "") throw new Error(`No declarations could be made of ${file}.`);
    const target = join(folder, relative(source, file).replace(/\.ts$/, ".d.ts"));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      if (fileName.startsWith(".")) published.add(resolve(dirname(file), fileName.replace(/\.js$/, ".ts")));
      else if (!fileName.startsWith("node:")) throw new Error(`The published types of ${file} need ${fileName}.`);
    }
  }
}
