<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="lockstep">
  <schema id="io.github.lockstep.Lockstep" path="/io/github/lockstep/Lockstep/">
    <key name="window-size" type="(ii)">
      <default>(1280, 720)</default>
      <summary>Width and height of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximised</summary>
    </key>
    <key name="recent-comparisons" type="a(ayay)">
      <default>[]</default>
      <summary>Paths of recent baselines and candidates, latest first</summary>
    </key>
    <key name="noise-percent" type="d">
      <range min="0" max="100"/>
      <default>2</default>
      <summary>A change of less than this percentage of a step is no change</summary>
    </key>
    <key name="ignored-fields" type="as">
      <default>[]</default>
      <summary>Fields to ignore in logs and recordings</summary>
    </key>
    <key name="masked-patterns" type="as">
      <default>[]</default>
      <summary>Regular expressions to mask in logs and recordings</summary>
    </key>
    <key name="panels-folder" type="ay">
      <default>b''</default>
      <summary>Where to look for the panels of rocprofiler-compute when they are nowhere else</summary>
    </key>
    <key name="communication-kernels" type="as">
      <default>[]</default>
      <summary>Regular expressions for further kernels that are communication</summary>
    </key>
    <key name="excluded-paths" type="as">
      <default>[]</default>
      <summary>Patterns of files and folders to pass over</summary>
    </key>
  </schema>
</schemalist>
