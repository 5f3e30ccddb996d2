// The game in progress, in the browser's own storage. Each site on a host has an entry of its own.

const [DATABASE, SHELF] = ["melthoen", "games"];

const outcome = (request, event = "onsuccess") =>
  new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

export class KeptGame {
  constructor(game) {
    this.key = `${new URL(".", location).pathname}#${game}`;
  }

  async shelf(mode) {
    if (!this.database) {
      const opening = indexedDB.open(DATABASE);
      opening.onupgradeneeded = () => opening.result.createObjectStore(SHELF);
      this.database = outcome(opening);
    }
    return (await this.database).transaction(SHELF, mode).objectStore(SHELF);
  }

  async read() {
    return (await outcome((await this.shelf("readonly")).get(this.key))) ?? "";
  }

  async write(text) {
    const shelf = await this.shelf("readwrite");
    shelf.put(text, this.key);
    await outcome(shelf.transaction, "oncomplete");
  }
}
