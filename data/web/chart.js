// Draws the report's charts from the data beside them: see src/report/chart-data.h. It only picks,
// scales and paints those numbers, and never treats their text as markup.
(() => {
  'use strict';

  const GUTTER = 130;
  const AXIS = 26;
  const BIN = 2; // The width in pixels of what one column of a row sums up.
  const LANE = 18;
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const themed = colours => colours[dark.matches ? 1 : 0];
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
  const sum = values => values.reduce((total, value) => total + value, 0);
  const fill = (words, ...values) => words.replace(/\{\}/g, () => values.shift());
  const covers = (outer, start, end) => outer.start <= start && end <= outer.end;

  function append(parent, name, properties) {
    return parent.appendChild(Object.assign(document.createElement(name), properties));
  }

  function inThousands(value, units) {
    let step = 0;
    for (; value >= 999.5 && step + 1 < units.length; step++)
      value /= 1000;
    return Number(value.toPrecision(3)) + units[step];
  }

  const formats = {
    count: value => inThousands(value, ['', ' k', ' M', ' G', ' T']),
    rate: value => `${formats.count(value)}/s`,
    bytes: value => inThousands(value, [' B', ' kB', ' MB', ' GB', ' TB']),
    byteRate: value => `${formats.bytes(value)}/s`,
    duration: value => inThousands(value, [' ns', ' µs', ' ms', ' s']),
    share: (value, row) => `${(100 * value / row.ceiling).toFixed(1)}%`,
  };

  function formatTime(time, resolution) {
    const digits = clamp(9 - Math.floor(Math.log10(resolution)), 0, 9);
    const [seconds, fraction] = (time / 1e9).toFixed(digits).split('.');
    return fraction ? `${seconds}.${fraction.match(/.{1,3}/g).join(' ')} s` : `${seconds} s`;
  }

  function roundUp(value) {
    const decade = 10 ** Math.floor(Math.log10(value));
    return value && decade * [1, 2, 5, 10].find(factor => factor * decade >= value);
  }

  function unpack(packed, step) {
    const values = [];
    for (const value of packed) {
      for (let count = value < 0 ? -value : 0; count > 0; count--)
        values.push(values[values.length - 1]);
      if (value >= 0)
        values.push(value * step);
    }
    return values;
  }

  function unpackRow(row, texts) {
    row.sheets = row.sheets || [];
    for (const sheet of row.sheets) {
      sheet.series = sheet.series.map(series => unpack(series, sheet.step));
      sheet.column = (sheet.end - sheet.start) / sheet.series[0].length;
    }
    row.sheets.sort((a, b) => a.column - b.column);
    row.series = (row.series || []).map(series => unpack(series, 1));
    row.items = (row.items || []).map(([start, length, lane, layer, ...lines]) => ({
      start, end: start + length, lane, layer: row.layers[layer], label: texts[lines[0]],
      lines: lines.slice(1).map(line => texts[line]),
    }));
    row.layers.forEach((layer, index) => {
      const series = [row, ...row.sheets].map(sheet => sheet.series[index] || []);
      layer.isUsed = series.some(values => values.some(Boolean))
        || row.items.some(item => item.layer === layer);
    });
  }

  const finestSheet = (row, start, end) =>
    row.sheets.find(sheet => covers(sheet, start, end)) || row.sheets[row.sheets.length - 1];

  // The whole columns that meet a range, and each layer's mean or peak in them.
  function readColumns(row, start, end) {
    const sheet = finestSheet(row, start, end);
    const count = sheet.series[0].length;
    const first = clamp(Math.floor((start - sheet.start) / sheet.column), 0, count - 1);
    const last = clamp(Math.ceil((end - sheet.start) / sheet.column), first + 1, count);
    const values = sheet.series.map(series => series.slice(first, last))
      .map(part => row.style === 'stack' ? sum(part) / part.length : Math.max(...part));
    return { values, start: sheet.start + first * sheet.column,
             end: sheet.start + last * sheet.column };
  }

  class Chart {
    constructor(source) {
      Object.assign(this, JSON.parse(source.textContent));
      this.whole = { start: this.start, end: this.end };
      this.exact = this.exact || [];
      this.height = AXIS;
      for (const row of this.rows) {
        unpackRow(row, this.texts);
        row.top = this.height + 4;
        this.height = row.top + row.height;
      }
      this.addElements(source);
      this.listen();
      this.draw();
    }

    addElements(source) {
      const section = source.parentElement;
      const figure = this.figure = append(section, 'figure', { className: 'chart' });
      const bar = append(figure, 'div', { className: 'bar' });
      const addButton = (textContent, onclick) => append(bar, 'button', { textContent, onclick });

      section.querySelector('h2').after(figure);
      section.classList.add('live');
      if (this.headline)
        append(bar, 'strong', { textContent: this.headline });
      addButton(this.words.zoomIn, () => this.zoom(0.5));
      addButton(this.words.zoomOut, () => this.zoom(2));
      addButton(this.words.whole, () => this.show(this.whole));
      addButton(this.words.picture, () => section.classList.toggle('with-picture'));
      this.status = append(bar, 'output');
      this.canvas = append(figure, 'canvas', { tabIndex: 0, role: 'img' });
      this.canvas.setAttribute('aria-label', section.querySelector('h2').textContent);
      this.canvas.style.height = `${this.height}px`;
      this.tip = append(figure, 'div', { className: 'tip', hidden: true });
      this.legend = append(figure, 'div', { className: 'legend' });
      append(figure, 'p', { className: 'faint', textContent: this.words.note });
      append(figure, 'p', { className: 'faint', textContent: this.words.hint });
      this.addLegend();
    }

    addLegend() {
      const seen = new Set();
      for (const row of this.rows)
        for (const layer of row.layers.filter(layer => layer.isUsed)) {
          if (seen.has(layer.title + layer.fill))
            continue;
          seen.add(layer.title + layer.fill);
          layer.entry = append(this.legend, row.style === 'censuses' ? 'button' : 'span');
          append(layer.entry, 'span', { className: 'key' }).style.cssText =
            `--light: ${layer.fill[0]}; --dark: ${layer.fill[1]}`;
          layer.entry.append(layer.title);
          if (row.style === 'censuses') {
            layer.entry.setAttribute('aria-pressed', true);
            layer.entry.onclick = event => this.toggle(row, layer, event.shiftKey);
          }
        }
    }

    // Choosing a band that is alone already brings back the others.
    toggle(row, chosen, alone) {
      const layers = row.layers.filter(layer => layer.entry);
      const isAlone = layers.every(layer => Boolean(layer.isHidden) === (layer !== chosen));
      for (const layer of layers) {
        if (alone || isAlone)
          layer.isHidden = !isAlone && layer !== chosen;
        else if (layer === chosen)
          layer.isHidden = !layer.isHidden;
        layer.entry.setAttribute('aria-pressed', !layer.isHidden);
      }
      this.draw();
    }

    listen() {
      const canvas = this.canvas;
      const keys = {
        '+': () => this.zoom(0.5), '=': () => this.zoom(0.5), '-': () => this.zoom(2),
        'ArrowLeft': () => this.move(-this.width / 8),
        'ArrowRight': () => this.move(this.width / 8),
        'Escape': () => this.show(this.whole),
      };

      canvas.onkeydown = event => {
        if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey)
          return;
        event.preventDefault();
        keys[event.key]();
      };
      canvas.onwheel = event => {
        if (event.ctrlKey || event.metaKey)
          this.zoom(2 ** clamp(event.deltaY / 50, -1, 1), this.timeAt(event.offsetX));
        else if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
          this.move(event.deltaX);
        else
          return;
        event.preventDefault();
      };
      canvas.onpointerdown = event => {
        if (event.button !== 0)
          return;
        this.drag = { from: event.offsetX, to: event.offsetX, moves: event.shiftKey };
        canvas.setPointerCapture(event.pointerId);
      };
      canvas.onpointermove = event => this.drag ? this.dragTo(event.offsetX) : this.hover(event);
      canvas.onpointerup = () => this.endDrag();
      canvas.onpointercancel = () => {
        this.drag = null;
        this.draw();
      };
      canvas.onpointerleave = () => {
        this.tip.hidden = true;
      };
      canvas.ondblclick = () => this.show(this.whole);
      dark.addEventListener('change', () => this.draw());
      new ResizeObserver(() => this.draw()).observe(canvas);
    }

    dragTo(x) {
      const distance = this.drag.to - x;
      this.drag.to = x;
      this.move(this.drag.moves ? distance : 0);
    }

    endDrag() {
      const { from = 0, to = 0, moves } = this.drag || {};
      this.drag = null;
      this.show(moves || Math.abs(to - from) < 4 ? this : {
        start: this.timeAt(Math.min(from, to)), end: this.timeAt(Math.max(from, to)),
      });
    }

    get width() { return Math.max(this.canvas.clientWidth - GUTTER, 1); }
    get perPixel() { return (this.end - this.start) / this.width; }
    timeAt(x) { return this.start + clamp(x - GUTTER, 0, this.width) * this.perPixel; }
    xOf(time) { return GUTTER + (time - this.start) / this.perPixel; }

    show({ start, end }) {
      const length = Math.min(Math.max(end - start, 100), this.whole.end - this.whole.start);
      this.start = clamp((start + end - length) / 2, this.whole.start, this.whole.end - length);
      this.end = this.start + length;
      this.tip.hidden = true;
      this.draw();
    }

    zoom(factor, around = (this.start + this.end) / 2) {
      this.show({ start: around - (around - this.start) * factor,
                  end: around + (this.end - around) * factor });
    }

    move(pixels) {
      const shift = pixels * this.perPixel;
      this.show({ start: this.start + shift, end: this.end + shift });
    }

    describeRange({ start, end }, resolution) {
      return fill(this.words.range, formats.duration(end - start), formatTime(start, resolution));
    }

    describeView() {
      const parts = [this.describeRange(this, this.perPixel)];
      const row = this.rows.find(row => row.sheets.length > 0);
      if (this.exact.some(range => covers(range, this.start, this.end)))
        parts.push(this.words.exact);
      else if (row)
        parts.push(fill(this.words.resolution,
                        formats.duration(finestSheet(row, this.start, this.end).column)));
      return parts.join(' · ');
    }

    draw() {
      const pen = this.pen = this.canvas.getContext('2d');
      const style = getComputedStyle(this.canvas);

      this.canvas.width = Math.round((GUTTER + this.width) * devicePixelRatio);
      this.canvas.height = Math.round(this.height * devicePixelRatio);
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = `12px ${style.fontFamily}`;
      pen.textBaseline = 'middle';
      this.ink = style.color;
      this.drawAxis();
      for (const row of this.rows) {
        pen.save();
        pen.beginPath();
        pen.rect(GUTTER, row.top, this.width, row.height);
        pen.clip();
        if (row.style === 'censuses')
          this.drawCensuses(row);
        else if (row.sheets.length > 0)
          this.drawColumns(row);
        this.drawItems(row);
        pen.restore();
        this.drawGutter(row);
      }
      if (this.drag && !this.drag.moves)
        this.box('#3584e455', this.drag.from, 0, this.drag.to - this.drag.from, this.height);
      this.status.textContent = this.describeView();
    }

    box(colour, ...place) {
      this.pen.fillStyle = colour;
      this.pen.fillRect(...place);
    }

    // Text that would not fit the room is shortened, or left out.
    label(colour, text, x, y, room) {
      const characters = Array.from(text);
      const fitting = Math.floor(characters.length * room / this.pen.measureText(text).width);
      this.pen.fillStyle = colour;
      if (fitting >= characters.length)
        this.pen.fillText(text, x, y);
      else if (fitting > 4)
        this.pen.fillText(`${characters.slice(0, fitting - 2).join('')}…`, x, y, room);
    }

    drawAxis() {
      const step = roundUp(Math.max(120 * this.perPixel, 1));
      const first = Math.ceil(this.start / step);
      for (let count = 0; count * step <= this.end - this.start; count++) {
        const x = Math.round(this.xOf((first + count) * step));
        const text = formatTime((first + count) * step, step);
        this.box('#8884', x, 4, 1, this.height);
        if (x + 4 + this.pen.measureText(text).width <= GUTTER + this.width)
          this.label(this.ink, text, x + 4, 11, Infinity);
      }
      for (const range of this.exact.filter(range => range.end > this.start)) {
        const x = Math.max(this.xOf(range.start), GUTTER);
        this.box('#3584e4', x, AXIS - 3, clamp(this.xOf(range.end) - x, 3, this.width), 4);
      }
    }

    drawGutter(row) {
      const top = row.unit === 'share' ? row.ceiling > 1 && String(row.ceiling)
        : row.highest > 0 && formats[row.unit](row.highest);
      const mark = (text, y) =>
        this.label('#888', text, GUTTER - 6 - this.pen.measureText(text).width, y, Infinity);
      this.label(this.ink, row.title, 0, row.top + row.height / 2, GUTTER - 6);
      if (top)
        mark(top, row.top + 7);
      if (top && row.style === 'censuses')
        for (const share of [0.25, 0.5, 0.75])
          mark(formats.bytes(share * row.highest), row.top + (1 - share) * row.height);
    }

    drawColumns(row) {
      const bins = [];
      for (let x = GUTTER; x < GUTTER + this.width; x += BIN)
        bins.push(readColumns(row, this.timeAt(x), this.timeAt(x + BIN)).values);
      row.highest = row.ceiling || roundUp(Math.max(
        ...bins.map(values => row.style === 'stack' ? sum(values) : Math.max(...values))));
      bins.forEach((values, bin) => {
        const x = GUTTER + bin * BIN;
        const heightOf = value => (row.height - 1) * value / row.highest;
        let bottom = row.top + row.height;
        values.forEach((value, index) => {
          const colour = themed(row.layers[index].fill);
          const before = bins[Math.max(bin - 1, 0)][index] || value;
          if (value === 0)
            return;
          if (row.style === 'lines')
            this.box(colour, x, bottom - heightOf(Math.max(value, before)) - 1, BIN,
                     heightOf(Math.abs(value - before)) + 1.5);
          else
            this.box(colour, x, bottom, BIN, -heightOf(value));
          if (row.style === 'stack')
            bottom -= heightOf(value);
        });
      });
    }

    // A thin item would hide the shares under it, until the view is finer than their columns.
    drawItems(row) {
      const least = BIN * this.perPixel;
      row.shown = row.items.filter(item => item.end >= this.start && item.start <= this.end
        && (row.sheets.length === 0 || item.end - item.start >= least
            || (item.layer && finestSheet(row, item.start, item.end).column > least)));
      row.pitch = row.sheets.length > 0 ? row.height : Math.min(
        LANE, row.height / row.shown.reduce((most, item) => Math.max(most, item.lane + 1), 1));
      for (const item of row.shown) {
        const x = Math.max(this.xOf(item.start), GUTTER - 1);
        const width = Math.min(this.xOf(item.end), GUTTER + this.width) - x;
        const y = row.top + item.lane * row.pitch;
        const height = row.pitch > 4 ? row.pitch - 1 : row.pitch;
        if (item.layer)
          this.box(themed(item.layer.fill), x, y + row.pitch - height,
                   row.sheets.length > 0 ? width : Math.max(width, 1), height);
        if (width > 6)
          this.box('#0006', x, y + 1, 0.5, height);
        if (width > 24 && row.pitch >= 12)
          this.labelItem(item, x + 4, y + row.pitch / 2 + 1, width - 8);
      }
    }

    // An item without a layer lies over columns of any colour, so its label needs a backing.
    labelItem(item, x, y, room) {
      const width = this.pen.measureText(item.label).width;
      if (item.layer) {
        this.label(themed(item.layer.ink), item.label, x, y, room);
      } else if (width <= room) {
        this.box('#000a', x - 2, y - 8, width + 4, 15);
        this.label('#fff', item.label, x, y, Infinity);
      }
    }

    // One census beyond each end of the view is drawn too, so that the bands reach its edges.
    drawCensuses(row) {
      const shown = row.times.map((_, census) => census).filter(census =>
        !(row.times[census + 1] <= this.start || row.times[census - 1] >= this.end));
      const tops = shown.map(census => sum(this.bytesAt(row, census)));
      const bottom = row.top + row.height;
      row.highest = Math.max(...tops) * 1.05;
      for (let index = row.layers.length - 1; index >= 0 && row.highest > 0; index--) {
        if (row.layers[index].isHidden)
          continue;
        this.pen.beginPath();
        this.pen.moveTo(this.xOf(row.times[shown[0]]), bottom);
        shown.forEach((census, at) => {
          this.pen.lineTo(this.xOf(row.times[census]),
                          bottom - row.height * tops[at] / row.highest);
          tops[at] -= row.series[index][census];
        });
        this.pen.lineTo(this.xOf(row.times[shown[shown.length - 1]]), bottom);
        this.pen.fillStyle = themed(row.layers[index].fill);
        this.pen.fill();
      }
    }

    bytesAt(row, census) {
      return row.series.map((series, index) => row.layers[index].isHidden ? 0 : series[census]);
    }

    describeCensus(row, time, y) {
      const distance = census => Math.abs(row.times[census] - time);
      const census =
        row.times.reduce((best, _, at) => distance(at) < distance(best) ? at : best, 0);
      const bytes = this.bytesAt(row, census);
      let below = row.highest * (1 - y / row.height);
      const index = bytes.findIndex(value => (below -= value) < 0);
      const title = fill(this.words.census, formatTime(row.times[census], this.perPixel),
                         formats.bytes(sum(bytes)));
      return index < 0 ? [title]
        : [`${row.layers[index].title}: ${formats.bytes(bytes[index])}`, title];
    }

    describe(row, x, y) {
      const time = this.timeAt(x);
      const distance = item => Math.max(item.start - time, time - item.end);
      const reach = row.sheets.length > 0 ? 0 : BIN * this.perPixel;
      const [item] = row.shown.filter(item => item.lane === Math.floor(y / row.pitch)
        && distance(item) <= reach).sort((a, b) => distance(a) - distance(b));
      if (row.style === 'censuses')
        return this.describeCensus(row, time, y);
      if (item || row.sheets.length === 0)
        return item ? item.lines : [];
      const columns = readColumns(row, time, this.timeAt(x + BIN));
      return [row.title, this.describeRange(columns, columns.end - columns.start),
              ...columns.values.flatMap((value, index) => value === 0 ? []
                : `${row.layers[index].title}: ${formats[row.unit](value, row)}`)];
    }

    hover({ offsetX: x, offsetY: y, clientX, clientY }) {
      const row = this.rows.find(row => x >= GUTTER && y >= row.top && y < row.top + row.height);
      const lines = row ? this.describe(row, x, y - row.top) : [];
      const place = (at, size, room) =>
        `${Math.max(at + size + 30 < room ? at + 14 : at - size - 14, 0)}px`;
      this.tip.textContent = lines.join('\n');
      this.tip.hidden = lines.length === 0;
      this.tip.style.left = place(clientX, this.tip.offsetWidth, innerWidth);
      this.tip.style.top = place(clientY, this.tip.offsetHeight, innerHeight);
    }
  }

  function linkFindings(chart) {
    for (const finding of document.querySelectorAll('article[data-worst]')) {
      const [start, end] = finding.dataset.worst.split(' ').map(Number);
      const margin = (end - start) / 4;
      append(finding, 'button', { textContent: chart.words.show }).onclick = () => {
        chart.show({ start: start - margin, end: end + margin });
        chart.figure.scrollIntoView();
        chart.canvas.focus({ preventScroll: true });
      };
    }
  }

  for (const source of document.querySelectorAll('.chart-data')) {
    const chart = new Chart(source);
    if (source.parentElement.id === 'timeline')
      linkFindings(chart);
  }
})();
