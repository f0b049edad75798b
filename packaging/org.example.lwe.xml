<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lwe">
    <comment>LWE document</comment>
    <icon name="org.example.lwe"/>
    <glob pattern="*.lwe"/>
  </mime-type>
</mime-info>
