// What all three pages need. Names are only ever set as text.

export const byId = (id) => document.getElementById(id);

export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children.filter(Boolean));
  return made;
}

export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Reads a stored value, after writing it if one is given. A browser may forbid storage, most often in a frame. */
export function kept(storage, name, value) {
  try {
    if (value !== undefined) window[storage].setItem(`blackjack-1-${name}`, value);
    return window[storage].getItem(`blackjack-1-${name}`);
  } catch {
    return value;
  }
}
