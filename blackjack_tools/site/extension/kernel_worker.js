// The worker of one kernel. It starts Python before JupyterLite asks for it.
import "./lite_worker.js"; // The build copies it from JupyterLite's kernel.
import { kernelsPython } from "./python.js";

kernelsPython().catch(() => {}); // JupyterLite reports it, once it asks.
