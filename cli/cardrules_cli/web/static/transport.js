// The one way to the program behind the page: a server, or Python in this browser if published.

export const isPublished = "published" in document.documentElement.dataset;

/** @type {Transport} */
export const transport = (await import(`./to-${isPublished ? "worker" : "server"}.js`)).default;
