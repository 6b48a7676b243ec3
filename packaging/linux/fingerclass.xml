<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fingerclass-case">
    <comment>FingerClass case</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="fingerclass"/>
    <glob pattern="*.fpcase"/>
  </mime-type>
  <mime-type type="application/x-fingerclass-gallery">
    <comment>FingerClass gallery</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="fingerclass"/>
    <glob pattern="*.fpgallery"/>
  </mime-type>
</mime-info>
