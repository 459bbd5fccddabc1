// Brings flame graphs to life, in an SVG document or within a page. It reads all that it needs from
// the boxes, which come each before its callees, and never treats their text as markup.
(() => {
  'use strict';

  const CHARACTER_WIDTH = 7.2;

  function append(parent, name, properties) {
    const element = document.createElementNS('http://www.w3.org/1999/xhtml', name);
    return parent.appendChild(Object.assign(element, properties));
  }

  // A box starts after the weight of all that lies to its left.
  function readBoxes(graph) {
    const path = [];
    return Array.from(graph.querySelector('.boxes').children, element => {
      const lines = element.querySelector('title').textContent.split('\n');
      path.length = Number(element.dataset.depth);
      const parent = path[path.length - 1];
      const start = parent ? parent.filled : 0;
      const box = { element, lines, parent, start, filled: start, callees: [], depth: path.length,
                    weight: Number(element.dataset.weight), label: element.querySelector('text') };
      if (parent) {
        parent.filled += box.weight;
        parent.callees.push(box);
      }
      path.push(box);
      return box;
    });
  }

  function shorten(name, width) {
    const room = Math.floor((width - 6) / CHARACTER_WIDTH);
    if (room < 3)
      return '';
    const characters = Array.from(name);
    return characters.length <= room ? name : characters.slice(0, room - 1).join('') + '…';
  }

  // What is not yet a valid expression is looked for as it stands.
  function matcher(text) {
    try {
      const pattern = new RegExp(text, 'i');
      return line => pattern.test(line) || line === text;
    } catch {
      return line => line.toLowerCase().includes(text.toLowerCase());
    }
  }

  class FlameGraph {
    constructor(graph) {
      this.graph = graph;
      this.words = graph.dataset;
      this.boxes = readBoxes(graph);
      this.byElement = new Map(this.boxes.map(box => [box.element, box]));
      graph.classList.add('live');
      if (this.boxes.length === 0)
        return;
      this.addControls();
      this.listen();
      this.zoom(this.boxes[0]);
      this.point(null);
    }

    addControls() {
      const holder = this.graph.querySelector('foreignObject');
      const bar = append(holder, 'div', { className: 'bar' });
      this.crumbs = append(bar, 'nav');
      this.found = append(bar, 'output');
      this.input = append(bar, 'input', {
        type: 'search', placeholder: this.words.search, ariaLabel: this.words.search,
        oninput: () => this.search(),
      });
      this.details = append(holder, 'div', { className: 'details', ariaLive: 'polite' });
    }

    listen() {
      const area = this.graph.querySelector('.boxes');
      const boxOf = event => this.byElement.get(event.target.closest('svg'));
      area.addEventListener('mouseover', event => this.point(boxOf(event)));
      area.addEventListener('mouseleave', () => this.point(null));
      area.addEventListener('click', event => this.zoom(boxOf(event)));
      this.graph.addEventListener('keydown', event => this.press(event));
      window.addEventListener('resize', () => this.place());
    }

    point(box) {
      if (this.current)
        this.current.element.classList.remove('current');
      this.current = box;
      if (box)
        box.element.classList.add('current');
      this.details.textContent = box ? box.lines.filter(Boolean).join(' · ') : this.words.hint;
    }

    zoom(target) {
      this.target = target;
      this.path = [];
      for (let box = target; box; box = box.parent)
        this.path.push(box);
      this.path.reverse();
      this.crumbs.replaceChildren();
      for (const box of this.path) {
        if (box.parent)
          this.crumbs.append(' › ');
        append(this.crumbs, 'button', {
          textContent: box.lines[0],
          onclick: () => {
            this.zoom(box);
            this.graph.focus({ preventScroll: true });
          },
        });
      }
      this.crumbs.scrollLeft = this.crumbs.scrollWidth;
      this.place();
    }

    place() {
      const { target } = this;
      const width = this.graph.getBoundingClientRect().width;
      for (const box of this.boxes) {
        const isOnPath = this.path[box.depth] === box;
        box.isShown = isOnPath || (box.depth > target.depth && box.parent.isShown);
        box.element.style.display = box.isShown ? '' : 'none';
        if (!box.isShown)
          continue;
        const share = isOnPath ? 1 : box.weight / target.weight;
        const left = isOnPath ? 0 : (box.start - target.start) / target.weight;
        box.element.setAttribute('x', `${100 * left}%`);
        box.element.setAttribute('width', `${100 * share}%`);
        box.element.classList.toggle('caller', box.depth < target.depth);
        box.label.textContent = shorten(box.lines[0], share * width);
      }
    }

    // A stack counts once, however many of its frames match.
    search() {
      const text = this.input.value.trim();
      const matches = matcher(text);
      let weight = 0;
      for (const box of this.boxes) {
        const isMatch = Boolean(text && box.parent && box.lines.slice(0, 2).some(matches));
        box.element.classList.toggle('match', isMatch);
        if (isMatch && !box.parent.isCounted)
          weight += box.weight;
        box.isCounted = isMatch || (box.parent && box.parent.isCounted);
      }
      const share = `${(100 * weight / this.boxes[0].weight).toFixed(1)}%`;
      this.found.textContent = text ? this.words.matched.replace('{}', share) : '';
    }

    step(key) {
      const box = this.current || this.target;
      const peers = box.parent ? box.parent.callees : [box];
      const inwards = 'inverted' in this.words ? 'ArrowDown' : 'ArrowUp';
      const next = key === 'ArrowLeft' ? peers[peers.indexOf(box) - 1]
        : key === 'ArrowRight' ? peers[peers.indexOf(box) + 1]
        : key === inwards ? box.callees.find(callee => callee.isShown)
        : box.parent;
      this.point(next && next.isShown ? next : box);
      this.current.element.scrollIntoView({ block: 'nearest' });
    }

    press(event) {
      if (event.ctrlKey || event.altKey || event.metaKey)
        return;
      if (event.key === 'Escape') {
        this.input.value = '';
        this.search();
        this.zoom(this.boxes[0]);
        this.graph.focus({ preventScroll: true });
      } else if (event.target !== this.graph)
        return;
      else if (event.key === '/')
        this.input.focus();
      else if (event.key === 'Enter' && this.current)
        this.zoom(this.current);
      else if (event.key.startsWith('Arrow'))
        this.step(event.key);
      else
        return;
      event.preventDefault();
    }
  }

  for (const graph of document.querySelectorAll('svg.ts-flame:not(.live)'))
    new FlameGraph(graph);
})();
