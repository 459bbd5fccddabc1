<gresources>
  <gresource prefix="/org/haskell/ThreadScope/web">
    <file>chart.js</file>
    <file>flame-graph.css</file>
    <file>flame-graph.js</file>
    <file>page.css</file>
    <file>report.css</file>
    <file>table.js</file>
  </gresource>
</gresources>
