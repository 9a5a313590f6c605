apiVersion: v2
name: chosen
version: 1.0.0
