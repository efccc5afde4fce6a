// The site's own files, from the page or from a worker.
export const SITE = new URL("../../../", import.meta.url);

export async function fetchFromSite(path, options) {
  const response = await fetch(new URL(path, SITE), options).catch(() => null);
  if (!response?.ok) throw new Error(`${path.split("?")[0]} could not be fetched. Check your connection, and reload.`);
  return response;
}

export const fetchCourse = async () => (await fetchFromSite("course.json", { cache: "no-cache" })).json();
