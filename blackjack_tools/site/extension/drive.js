// The student's files in the browser's storage, as bytes by their paths.
const toBytes = {
  json: (content) => new TextEncoder().encode(JSON.stringify(content, null, 1) + "\n"),
  text: (content) => new TextEncoder().encode(content),
  base64: (content) => Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0)),
};

const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

export const areSame = (one, other) => one.length === other.length && one.every((byte, at) => byte === other[at]);

export class Drive {
  constructor(contents) {
    this.contents = contents;
  }

  // Storage that fails to answer must not pass for a missing file, which would be replaced.
  about(path) {
    const isMissing = (problem) => (problem.response?.status === 404 ? null : Promise.reject(problem));
    return this.contents.get(path, { content: false }).catch(isMissing);
  }

  async has(path) {
    return Boolean(await this.about(path));
  }

  async read(path) {
    const { format, content, last_modified } = await this.contents.get(path, { content: true });
    return { path, bytes: toBytes[format](content), savedAt: Date.parse(last_modified) };
  }

  async folders() {
    const { content } = await this.contents.get("", { content: true });
    return content.filter(({ type }) => type === "directory").map(({ name }) => name);
  }

  async readAll(folder = "") {
    const { content } = await this.contents.get(folder, { content: true });
    const read = ({ type, path }) => (type === "directory" ? this.readAll(path) : this.read(path));
    return (await Promise.all(content.map(read))).flat();
  }

  async write(path, bytes) {
    await this.makeFolderOf(path);
    const file = path.endsWith(".ipynb")
      ? { type: "notebook", format: "json", content: JSON.parse(new TextDecoder().decode(bytes)) }
      : { type: "file", format: "base64", content: toBase64(bytes) };
    await this.contents.save(path, file);
  }

  // Returns where it was put. The names are those of lab/folder.py.
  async backUp(path, bytes) {
    for (let number = 1; ; number++) {
      const backup = `backups/${path.split("/").at(-1).replace(/(\.[^.]*)?$/, `-backup-${number}$1`)}`;
      if (!(await this.has(backup))) return this.write(backup, bytes).then(() => backup);
    }
  }

  async makeFolderOf(path) {
    const folder = path.split("/").slice(0, -1).join("/");
    if (!folder || (await this.has(folder))) return;
    await this.makeFolderOf(folder);
    await this.contents.save(folder, { type: "directory", format: "json" });
  }
}
