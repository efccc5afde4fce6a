// Mends how Python sees the student's files, which JupyterLite mounts at /drive.
export function mendMount({ FS, ERRNO_CODES }) {
  const { mount, lookupNode } = FS;

  // service_worker.js marks a request that failed. JupyterLite would read that as an answer, and crash Python.
  FS.mount = (drive, ...where) => {
    const request = drive.API?.request.bind(drive.API);
    if (request) {
      drive.API.request = (details) => {
        const answer = request(details);
        if (answer?.failed) throw new FS.ErrnoError(ERRNO_CODES.EIO);
        return answer;
      };
    }
    return mount(drive, ...where);
  };

  // Python remembers each file that it has seen, but the student may since have renamed or deleted it.
  FS.lookupNode = (parent, name) => {
    const node = lookupNode(parent, name);
    const drive = node.mount.type;
    if (!drive.API || drive.API.lookup(drive.realPath(node)).ok) return node;
    FS.destroyNode(node);
    throw new FS.ErrnoError(ERRNO_CODES.ENOENT);
  };
}
