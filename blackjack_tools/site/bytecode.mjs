// node bytecode.mjs RUNTIME PROGRAM OUT ARCHIVE: starts the site's Python, and saves the bytecode of what it imports.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, program, out, archive] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const python = await loadPyodide();
python.unpackArchive(new Uint8Array(readFileSync(archive)), "zip", { extractDir: python._api.sitePackages });
python.runPython(`${readFileSync(program, "utf-8")}\nsave("/tmp/bytecode.zip")`);
writeFileSync(out, python.FS.readFile("/tmp/bytecode.zip"));
