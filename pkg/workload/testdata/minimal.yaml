metadata: {name: orders, namespace: shop, uid: app-uid}
spec: {image: "orders:1", jarName: orders.jar, entryClass: shop.Orders, parallelism: 1}
