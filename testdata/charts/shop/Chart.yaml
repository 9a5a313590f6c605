apiVersion: v2
name: shop
version: 1.0.0
description: A small application with a hook of each common sort.
