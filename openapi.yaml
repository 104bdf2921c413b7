openapi: 3.1.0
info:
  title: kgcache
  description: Class trees mined from knowledge graphs, abstractions of text states, and policies on them.
  version: 0.1.0
paths:
  /abstract:
    post:
      tags:
      - abstract
      summary: Abstract a text
      operationId: abstract
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TextQuestion'
        required: true
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TextAnswer'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /abstract/batch:
    post:
      tags:
      - abstract
      summary: Abstract a whole step
      operationId: abstract_batch
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchQuestion'
        required: true
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchAnswer'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /abstract/entities:
    post:
      tags:
      - abstract
      summary: Abstract a set, sequence or graph
      operationId: abstract_entities
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EntitiesQuestion'
        required: true
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EntitiesAnswer'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policies/{policy}/act:
    post:
      tags:
      - policies
      summary: Choose a command
      operationId: act
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Step'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Decision'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policies/{policy}/act/batch:
    post:
      tags:
      - policies
      summary: Choose commands in several episodes
      operationId: act_batch
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Steps'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Decisions'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policies:
    get:
      tags:
      - policies
      summary: List the stored policies
      operationId: list_policies
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyPage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policies/{policy}:
    get:
      tags:
      - policies
      summary: Describe a policy
      operationId: get_policy
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicySummary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - policies
      summary: Store a bundle under this name
      description: The bundle is checked first. A policy that loses its name stays under its id, and its episodes
        go on.
      operationId: put_policy
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          title: Policy
      responses:
        '201':
          description: Stored
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicySummary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
      x-max-body-bytes: 268435456
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {}
    delete:
      tags:
      - policies
      summary: Delete a policy
      operationId: delete_policy
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
      responses:
        '204':
          description: Successful Response
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
  /policies/{policy}/export:
    get:
      tags:
      - policies
      summary: Download a policy's bundle
      operationId: export_policy
      parameters:
      - name: policy
        in: path
        required: true
        schema:
          type: string
          description: A policy's name or id.
          examples:
          - tidy
          title: Policy
        description: A policy's name or id.
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees:
    post:
      tags:
      - trees
      summary: Build a tree
      description: 'Waits up to 30 s for the build, or not at all with the header `Prefer: respond-async`.'
      operationId: build_tree
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TreeRequest'
      responses:
        '201':
          description: Built
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreeSummary'
        '202':
          description: 'Still building: follow `Location`'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
      x-max-body-bytes: 16777216
    get:
      tags:
      - trees
      summary: List the stored trees
      operationId: list_trees
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreePage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}:
    get:
      tags:
      - trees
      summary: Describe a tree
      operationId: get_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreeSummary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - trees
      summary: Import an exported tree under this name
      operationId: import_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          title: Tree
      - name: replace
        in: query
        required: false
        schema:
          type: boolean
          default: false
          title: Replace
      responses:
        '201':
          description: Stored
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreeSummary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
      x-max-body-bytes: 16777216
      requestBody:
        required: true
        content:
          application/json:
            schema: {}
    delete:
      tags:
      - trees
      summary: Delete a tree
      description: By id it goes with all its names; by name it goes unless it has another.
      operationId: delete_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      responses:
        '204':
          description: Successful Response
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
  /trees/{tree}/export:
    get:
      tags:
      - trees
      summary: Export a tree
      description: '`json` imports again with the same id; `csv` is child,parent; `table` has a row for each object.'
      operationId: export_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - csv
          - table
          - graphml
          - dot
          type: string
          default: json
          title: Format
      responses:
        '200':
          description: Successful Response
          content:
            application/json: {}
            text/csv: {}
            application/graphml+xml: {}
            text/vnd.graphviz: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/diff/{other}:
    get:
      tags:
      - trees
      summary: Compare two trees
      operationId: diff_trees
      parameters:
      - name: other
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Other
        description: A tree's name or id.
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Diff'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/analysis:
    post:
      tags:
      - trees
      summary: Measure what each layer is worth
      operationId: analyze_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Samples'
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Analysis'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /parse/{kind}:
    post:
      tags:
      - trees
      summary: Read a text, CSV or JSON file
      description: The body is the file itself. Nothing is stored.
      operationId: parse_file
      parameters:
      - name: kind
        in: path
        required: true
        schema:
          enum:
          - objects
          - texts
          - edges
          - samples
          type: string
          title: Kind
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Parsed'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-max-body-bytes: 16777216
      requestBody:
        required: true
        content:
          text/plain:
            schema: {}
  /trees/{tree}/layers:
    get:
      tags:
      - browse
      summary: Measure the layers
      description: Classes and entropy at each layer and at each depth before collapse, and how names were linked.
      operationId: get_layers
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Layers'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/layers/{layer}:
    get:
      tags:
      - browse
      summary: List a layer's classes
      description: The classes that hold a listed object, largest first.
      operationId: list_classes
      parameters:
      - name: layer
        in: path
        required: true
        schema:
          type: integer
          maximum: 20
          minimum: 1
          description: 1 for φ₁.
          examples:
          - 1
          title: Layer
        description: 1 for φ₁.
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: parent
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: Only those under this class of the next layer.
          title: Parent
        description: Only those under this class of the next layer.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_LayerClass_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/layers/{layer}/{index}:
    get:
      tags:
      - browse
      summary: Describe a class
      description: Its glosses and its path to the root. The root is class 0 of every layer.
      operationId: get_class
      parameters:
      - name: layer
        in: path
        required: true
        schema:
          type: integer
          maximum: 20
          minimum: 1
          description: 1 for φ₁.
          examples:
          - 1
          title: Layer
        description: 1 for φ₁.
      - name: index
        in: path
        required: true
        schema:
          type: integer
          minimum: 0
          description: The class's place in the layer's vocabulary.
          examples:
          - 0
          title: Index
        description: The class's place in the layer's vocabulary.
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassDetail'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/layers/{layer}/{index}/branch:
    get:
      tags:
      - browse
      summary: Get a class with all below it
      description: A nested outline for drawing, with at most `resolution` classes a layer.
      operationId: get_branch
      parameters:
      - name: layer
        in: path
        required: true
        schema:
          type: integer
          maximum: 20
          minimum: 1
          description: 1 for φ₁.
          examples:
          - 1
          title: Layer
        description: 1 for φ₁.
      - name: index
        in: path
        required: true
        schema:
          type: integer
          minimum: 0
          description: The class's place in the layer's vocabulary.
          examples:
          - 0
          title: Index
        description: The class's place in the layer's vocabulary.
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: resolution
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: Leave out classes with under 1/this of its objects.
          default: 100
          title: Resolution
        description: Leave out classes with under 1/this of its objects.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Branch'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/vocabulary:
    get:
      tags:
      - browse
      summary: Get the vocabulary
      description: 'Each layer''s class ids and labels, in an order that is fixed for a tree id: for embedding tables.'
      operationId: get_vocabulary
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Vocabulary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/objects:
    get:
      tags:
      - browse
      summary: List the objects
      description: The listed objects, by name.
      operationId: list_objects
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: layer
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 1
          - type: 'null'
          description: Only those under a class of this layer.
          title: Layer
        description: Only those under a class of this layer.
      - name: index
        in: query
        required: false
        schema:
          type: integer
          minimum: 0
          description: That class's place in the layer.
          default: 0
          title: Index
        description: That class's place in the layer.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ListedObject_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/object:
    get:
      tags:
      - browse
      summary: Describe an object
      description: Its classes, why it took its sense, and the senses that it could take. It need not be listed.
      operationId: get_object
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: name
        in: query
        required: true
        schema:
          type: string
          maxLength: 200
          examples:
          - plate
          title: Name
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ObjectDetail'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/review:
    get:
      tags:
      - browse
      summary: List the doubtful names
      description: Unknown names, then guessed ones, then contested ones, the closest calls first.
      operationId: review_objects
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - unknown
            - guessed
            - contested
            type: string
          - type: 'null'
          description: Only this kind of doubt.
          title: Status
        description: Only this kind of doubt.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ObjectDetail_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/nodes:
    get:
      tags:
      - browse
      summary: List the mined concepts
      description: The nodes of the graph as it was before collapse, by id.
      operationId: list_nodes
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: parent
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 1200
          - type: 'null'
          description: Only those right below this id.
          title: Parent
        description: Only those right below this id.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Concept_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/node:
    get:
      tags:
      - browse
      summary: Describe a concept
      description: Its gloss, all its parents, and its path to the root before collapse.
      operationId: get_node
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: id
        in: query
        required: true
        schema:
          type: string
          maxLength: 1200
          examples:
          - wn:apple.n.01
          title: Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NodeDetail'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /trees/{tree}/search:
    get:
      tags:
      - browse
      summary: Search for objects and classes
      description: Best first. Case, accents and hyphens are ignored, and near spellings stand in when nothing matches.
      operationId: search_tree
      parameters:
      - name: tree
        in: path
        required: true
        schema:
          type: string
          description: A tree's name or id.
          examples:
          - default
          title: Tree
        description: A tree's name or id.
      - name: q
        in: query
        required: true
        schema:
          type: string
          maxLength: 1200
          description: A name, part of one or an id.
          examples:
          - sock
          title: Q
        description: A name, part of one or an id.
      - name: kind
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - object
            - class
            type: string
          - type: 'null'
          description: Only objects, or only classes.
          title: Kind
        description: Only objects, or only classes.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Hit_'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /jobs:
    get:
      tags:
      - jobs
      summary: List builds, newest first
      operationId: list_jobs
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items to give.
          default: 100
          title: Limit
        description: The most items to give.
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: How many to skip.
          default: 0
          title: Offset
        description: How many to skip.
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobPage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /jobs/{id}:
    get:
      tags:
      - jobs
      summary: A build's progress, result or error
      operationId: get_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - jobs
      summary: Cancel a build
      description: A build that has ended stays as it ended.
      operationId: cancel_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - token: []
  /healthz:
    get:
      tags:
      - health
      summary: Readiness
      description: Answers once the default tree is loaded, and for as long as the store can be read.
      operationId: health
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /metrics:
    get:
      tags:
      - health
      summary: Prometheus metrics
      operationId: metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    Ancestor:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        layers:
          items:
            type: integer
          type: array
          title: Layers
          description: The layers in which it names a class. Empty if it was folded.
      type: object
      required:
      - id
      - label
      - gloss
      - layers
      title: Ancestor
    BatchQuestion:
      properties:
        tree:
          type: string
          maxLength: 200
          minLength: 1
          title: Tree
          description: A tree's name or id.
          default: default
          examples:
          - default
        texts:
          items:
            type: string
            maxLength: 100000
          type: array
          maxItems: 1024
          title: Texts
          examples:
          - - You see an apple.
            - take apple
        only_listed:
          type: boolean
          title: Only Listed
          description: Leave alone the objects that the tree does not list.
          default: false
      additionalProperties: false
      type: object
      required:
      - texts
      title: BatchQuestion
    Branch:
      properties:
        layer:
          type: integer
          title: Layer
          description: 1 for φ₁.
        index:
          type: integer
          title: Index
          description: Its place in the layer's vocabulary.
        ids:
          items:
            type: string
          type: array
          title: Ids
          description: One id, or several for a ConceptNet set.
        label:
          type: string
          title: Label
        objects:
          type: integer
          title: Objects
          description: How many listed objects lie under it.
        children:
          items:
            $ref: '#/components/schemas/Branch'
          type: array
          title: Children
          description: Its classes one layer down, less those too small to draw.
        smaller:
          items:
            $ref: '#/components/schemas/LayerClass'
          type: array
          title: Smaller
          description: The largest of those too small to draw.
        names:
          items:
            type: string
          type: array
          title: Names
          description: At layer 1, the first of its objects.
        more:
          type: integer
          title: More
          description: How many of its classes or objects are in none of these lists.
      type: object
      required:
      - layer
      - index
      - ids
      - label
      - objects
      - children
      - smaller
      - names
      - more
      title: Branch
    ClassDetail:
      properties:
        layer:
          type: integer
          title: Layer
          description: 1 for φ₁.
        index:
          type: integer
          title: Index
          description: Its place in the layer's vocabulary.
        ids:
          items:
            type: string
          type: array
          title: Ids
          description: One id, or several for a ConceptNet set.
        label:
          type: string
          title: Label
        objects:
          type: integer
          title: Objects
          description: How many listed objects lie under it.
        concepts:
          items:
            $ref: '#/components/schemas/Concept'
          type: array
          title: Concepts
          description: What each of `ids` means.
        path:
          items:
            $ref: '#/components/schemas/LayerClass'
          type: array
          title: Path
          description: The classes above it, up to the root.
      type: object
      required:
      - layer
      - index
      - ids
      - label
      - objects
      - concepts
      - path
      title: ClassDetail
    Concept:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
      type: object
      required:
      - id
      - label
      - gloss
      title: Concept
    Decision:
      properties:
        policy:
          type: string
          title: Policy
          description: The id of the policy that chose it.
        command:
          type: string
          title: Command
        index:
          type: integer
          title: Index
          description: Its place in `commands`.
        probabilities:
          items:
            type: number
          type: array
          title: Probabilities
          description: One for each of `commands`.
        value:
          type: number
          title: Value
          description: The discounted reward that the policy expects from here.
        memory:
          type: string
          title: Memory
          description: Opaque; send it back with the next step.
        logits:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          title: Logits
          description: 'With `explain`: each layer''s logit for each command, from the text itself to the root.'
        warning:
          anyOf:
          - type: string
          - type: 'null'
          title: Warning
          description: Set when the policy was trained with another `linker`.
      type: object
      required:
      - policy
      - command
      - index
      - probabilities
      - value
      - memory
      title: Decision
      description: The chosen command.
    Decisions:
      properties:
        decisions:
          items:
            $ref: '#/components/schemas/Decision'
          type: array
          title: Decisions
      type: object
      required:
      - decisions
      title: Decisions
    EntitiesQuestion:
      properties:
        tree:
          type: string
          maxLength: 200
          minLength: 1
          title: Tree
          description: A tree's name or id.
          default: default
          examples:
          - default
        entities:
          items:
            type: string
            maxLength: 200
          type: array
          maxItems: 50000
          title: Entities
          examples:
          - - apple
            - fridge
        triples:
          items:
            type: array
            maxItems: 3
            minItems: 3
            items:
              type: string
              maxLength: 200
          type: array
          maxItems: 50000
          title: Triples
          default: []
          examples:
          - - - apple
              - in
              - fridge
      additionalProperties: false
      type: object
      required:
      - entities
      title: EntitiesQuestion
    Folded:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        objects:
          type: integer
          title: Objects
        into:
          type: string
          title: Into
          description: The label of the nearest concept above it that is a class.
      type: object
      required:
      - id
      - label
      - objects
      - into
      title: Folded
      description: An inner concept of the mined graph that is no class at any layer.
    Hit:
      properties:
        kind:
          type: string
          enum:
          - object
          - class
          title: Kind
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        place:
          anyOf:
          - $ref: '#/components/schemas/LayerClass'
          - type: 'null'
          description: The class, or the object's class at φ₁. Null if kept.
      type: object
      required:
      - kind
      - label
      - gloss
      - place
      title: Hit
    LayerClass:
      properties:
        layer:
          type: integer
          title: Layer
          description: 1 for φ₁.
        index:
          type: integer
          title: Index
          description: Its place in the layer's vocabulary.
        ids:
          items:
            type: string
          type: array
          title: Ids
          description: One id, or several for a ConceptNet set.
        label:
          type: string
          title: Label
        objects:
          type: integer
          title: Objects
          description: How many listed objects lie under it.
      type: object
      required:
      - layer
      - index
      - ids
      - label
      - objects
      title: LayerClass
    LayerCut:
      properties:
        classes:
          type: integer
          title: Classes
          description: How many classes hold a listed object.
        entropy:
          type: number
          title: Entropy
          description: In bits, with every listed object equally likely.
        largest:
          items:
            prefixItems:
            - type: string
            - type: integer
            type: array
            maxItems: 2
            minItems: 2
          type: array
          title: Largest
          description: The largest classes, as [label, objects].
        layer:
          type: integer
          title: Layer
      type: object
      required:
      - classes
      - entropy
      - largest
      - layer
      title: LayerCut
    Layers:
      properties:
        tree:
          type: string
          title: Tree
        objects:
          type: integer
          title: Objects
        entropy:
          type: number
          title: Entropy
          description: Of s₀, where each object is its own class. Kept names are left out.
        coverage:
          $ref: '#/components/schemas/StatusCounts'
        layers:
          items:
            $ref: '#/components/schemas/LayerCut'
          type: array
          title: Layers
          description: After collapse, φ₁ first.
        mined_by:
          type: string
          enum:
          - depth
          - step
          title: Mined By
          description: Cuts are by depth from the root, or in a ConceptNet tree by steps up from each object.
        mined:
          items:
            $ref: '#/components/schemas/MinedCut'
          type: array
          title: Mined
          description: Before collapse, finest first.
        folded_concepts:
          type: integer
          title: Folded Concepts
          description: How many inner concepts are no class at any layer.
        largest_folded:
          items:
            $ref: '#/components/schemas/Folded'
          type: array
          title: Largest Folded
      type: object
      required:
      - tree
      - objects
      - entropy
      - coverage
      - layers
      - mined_by
      - mined
      - folded_concepts
      - largest_folded
      title: Layers
    ListedObject:
      properties:
        name:
          type: string
          title: Name
        concept:
          anyOf:
          - type: string
          - type: 'null'
          title: Concept
        status:
          type: string
          enum:
          - linked
          - unknown
          - guessed
          - contested
          - kept
          title: Status
          description: 'unknown: no source has it. guessed: placed by its parts or spelling. contested: a runner-up
            had at least half the winner''s confidence. kept: never abstracted.'
      type: object
      required:
      - name
      - concept
      - status
      title: ListedObject
    MinedCut:
      properties:
        classes:
          type: integer
          title: Classes
          description: How many classes hold a listed object.
        entropy:
          type: number
          title: Entropy
          description: In bits, with every listed object equally likely.
        largest:
          items:
            prefixItems:
            - type: string
            - type: integer
            type: array
            maxItems: 2
            minItems: 2
          type: array
          title: Largest
          description: The largest classes, as [label, objects].
        depth:
          type: integer
          title: Depth
          description: Its depth or step, as `mined_by` says.
        folded:
          type: boolean
          title: Folded
          description: No layer stands for this depth.
      type: object
      required:
      - classes
      - entropy
      - largest
      - depth
      - folded
      title: MinedCut
    NodeDetail:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        layers:
          items:
            type: integer
          type: array
          title: Layers
          description: The layers in which it names a class. Empty if it was folded.
        parents:
          items:
            $ref: '#/components/schemas/Parent'
          type: array
          title: Parents
        path:
          items:
            $ref: '#/components/schemas/Ancestor'
          type: array
          title: Path
          description: The concepts above it, up to the root.
      type: object
      required:
      - id
      - label
      - gloss
      - layers
      - parents
      - path
      title: NodeDetail
    ObjectDetail:
      properties:
        name:
          type: string
          title: Name
        concept:
          anyOf:
          - type: string
          - type: 'null'
          title: Concept
        status:
          type: string
          enum:
          - linked
          - unknown
          - guessed
          - contested
          - kept
          title: Status
          description: 'unknown: no source has it. guessed: placed by its parts or spelling. contested: a runner-up
            had at least half the winner''s confidence. kept: never abstracted.'
        listed:
          type: boolean
          title: Listed
          description: False for an object that is placed on the fly.
        reason:
          type: string
          title: Reason
          description: Why it took its sense.
        under:
          anyOf:
          - $ref: '#/components/schemas/Concept'
          - type: 'null'
          description: What it was moved under, if it does not hang from its concept.
        classes:
          items:
            $ref: '#/components/schemas/LayerClass'
          type: array
          title: Classes
          description: Its class at each layer, φ₁ first.
        senses:
          items:
            $ref: '#/components/schemas/Sense'
          type: array
          title: Senses
          description: Its sense, then the runners-up, then the name's other senses.
      type: object
      required:
      - name
      - concept
      - status
      - listed
      - reason
      - under
      - classes
      - senses
      title: ObjectDetail
    Page_Concept_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/Concept'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[Concept]
    Page_Hit_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/Hit'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[Hit]
    Page_LayerClass_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/LayerClass'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[LayerClass]
    Page_ListedObject_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/ListedObject'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[ListedObject]
    Page_ObjectDetail_:
      properties:
        total:
          type: integer
          title: Total
          description: How many there are in all. Raise `offset` for the rest.
        offset:
          type: integer
          title: Offset
        items:
          items:
            $ref: '#/components/schemas/ObjectDetail'
          type: array
          title: Items
      type: object
      required:
      - total
      - offset
      - items
      title: Page[ObjectDetail]
    Parent:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        origin:
          type: string
          title: Origin
          description: Where the edge came from.
        followed:
          type: boolean
          title: Followed
          description: The tree follows one parent, or each term of a ConceptNet set.
      type: object
      required:
      - id
      - label
      - gloss
      - origin
      - followed
      title: Parent
    Samples:
      properties:
        samples:
          items:
            prefixItems:
            - type: string
              maxLength: 100000
            - type: string
              maxLength: 200
              minLength: 1
            type: array
            maxItems: 2
            minItems: 2
          type: array
          maxItems: 50000
          minItems: 1
          title: Samples
          description: '[object or state, label] pairs. A label is a best action or a goal location.'
          examples:
          - - - apple
              - fridge
            - - pear
              - fridge
            - - shirt
              - wardrobe
            - - coat
              - wardrobe
      additionalProperties: false
      type: object
      required:
      - samples
      title: Samples
    Sense:
      properties:
        id:
          type: string
          title: Id
        label:
          type: string
          title: Label
        gloss:
          type: string
          title: Gloss
        kind:
          type: string
          title: Kind
          description: The label of its parent, which tells senses of one word apart.
        confidence:
          anyOf:
          - type: number
          - type: 'null'
          title: Confidence
          description: Null for a sense that was not among the front-runners.
      type: object
      required:
      - id
      - label
      - gloss
      - kind
      - confidence
      title: Sense
    StatusCounts:
      properties:
        linked:
          type: integer
          title: Linked
          default: 0
        contested:
          type: integer
          title: Contested
          default: 0
        guessed:
          type: integer
          title: Guessed
          default: 0
        unknown:
          type: integer
          title: Unknown
          default: 0
        kept:
          type: integer
          title: Kept
          default: 0
      type: object
      title: StatusCounts
      description: How many listed objects have each status.
    Step:
      properties:
        observation:
          type: string
          maxLength: 100000
          title: Observation
          description: The game's last reply; it may be raw, banner and status line included.
        commands:
          items:
            type: string
            maxLength: 100000
          type: array
          maxItems: 2048
          minItems: 1
          title: Commands
          description: The admissible commands.
        description:
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
          title: Description
          description: What `look` would say.
        inventory:
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
          title: Inventory
          description: What `inventory` would say.
        reward:
          type: number
          title: Reward
          description: The change in score at the last step.
          default: 0.0
        last_command:
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
          title: Last Command
          description: What was really played, if not the last reply's command.
        memory:
          anyOf:
          - type: string
            maxLength: 65536
          - type: 'null'
          title: Memory
          description: The last reply's; leave it out at an episode's start.
        greedy:
          type: boolean
          title: Greedy
          description: Take the likeliest command instead of sampling.
          default: false
        seed:
          anyOf:
          - type: integer
          - type: 'null'
          title: Seed
          description: Makes sampling repeatable; it is mixed with the step count.
        explain:
          type: boolean
          title: Explain
          description: Add each layer's logits.
          default: false
      additionalProperties: false
      type: object
      required:
      - observation
      - commands
      title: Step
      description: What a player sees.
    Steps:
      properties:
        steps:
          items:
            $ref: '#/components/schemas/Step'
          type: array
          maxItems: 1024
          minItems: 1
          title: Steps
          description: One for each episode.
      additionalProperties: false
      type: object
      required:
      - steps
      title: Steps
    Term:
      properties:
        ids:
          items:
            type: string
          type: array
          title: Ids
        label:
          type: string
          title: Label
      type: object
      required:
      - ids
      - label
      title: Term
    TextQuestion:
      properties:
        tree:
          type: string
          maxLength: 200
          minLength: 1
          title: Tree
          description: A tree's name or id.
          default: default
          examples:
          - default
        text:
          type: string
          maxLength: 100000
          title: Text
          examples:
          - Put the dirty socks in the washing machine.
        only_listed:
          type: boolean
          title: Only Listed
          description: Leave alone the objects that the tree does not list.
          default: false
      additionalProperties: false
      type: object
      required:
      - text
      title: TextQuestion
    TreeRequest:
      properties:
        objects:
          items:
            type: string
            maxLength: 200
            minLength: 1
          type: array
          maxItems: 100000
          title: Objects
          description: Object names.
          default: []
        texts:
          items:
            type: string
            maxLength: 100000
          type: array
          maxItems: 1024
          title: Texts
          description: Game texts to find objects in.
          default: []
        edges:
          items:
            type: array
            maxItems: 2
            minItems: 2
            items:
              type: string
              maxLength: 200
              minLength: 1
          type: array
          maxItems: 200000
          title: Edges
          description: Your own tree, as [child, parent] pairs.
          default: []
        base:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
          - type: 'null'
          title: Base
          description: A tree to derive from; untouched objects keep their classes.
        source:
          anyOf:
          - type: string
            enum:
            - wordnet
            - conceptnet
            - dbpedia
          - items:
              type: string
              enum:
              - wordnet
              - conceptnet
              - dbpedia
            type: array
            maxItems: 3
            minItems: 1
          - type: 'null'
          title: Source
          description: 'A source, or several in order of preference. Default: wordnet.'
        depth:
          anyOf:
          - type: integer
            maximum: 20.0
            minimum: 1.0
          - type: 'null'
          title: Depth
          description: 'The most layers to keep. Default: 6.'
        collapse:
          anyOf:
          - type: string
            enum:
            - auto
            - none
          - items:
              type: integer
              maximum: 100.0
              minimum: 1.0
            type: array
          - type: 'null'
          title: Collapse
          description: auto (default) picks cuts by information, none keeps every depth, a list folds those.
        senses:
          additionalProperties:
            type: string
            maxLength: 200
            minLength: 1
          propertyNames:
            maxLength: 200
            minLength: 1
          type: object
          title: Senses
          description: Name → the concept that it must take.
          default: {}
        parents:
          additionalProperties:
            type: string
            maxLength: 200
            minLength: 1
          propertyNames:
            maxLength: 200
            minLength: 1
          type: object
          title: Parents
          description: Name or class → the class to move it under.
          default: {}
        keep:
          items:
            type: string
            maxLength: 200
            minLength: 1
          type: array
          maxItems: 100000
          title: Keep
          description: Names to leave as they are.
          default: []
        nouns:
          anyOf:
          - type: string
            enum:
            - objects
            - all
          - type: 'null'
          title: Nouns
          description: 'Which unlisted nouns are mentions: objects (default) or all.'
        name:
          type: string
          maxLength: 200
          minLength: 1
          title: Name
        replace:
          type: boolean
          title: Replace
          description: Take the name from another tree, which stays under its id.
          default: false
      additionalProperties: false
      type: object
      required:
      - name
      title: TreeRequest
      description: Options left out are the base tree's, or else the defaults.
      examples:
      - name: kitchen
        objects:
        - apple
        - pear
        - fridge
        - oven
    Vocabulary:
      properties:
        tree:
          type: string
          title: Tree
        layers:
          items:
            items:
              $ref: '#/components/schemas/Term'
            type: array
          type: array
          title: Layers
          description: '`layers[0]` is φ₁. The root comes first in each.'
      type: object
      required:
      - tree
      - layers
      title: Vocabulary
    Problem:
      title: Problem
      description: An error (RFC 9457). `detail` names the cause and the cure.
      type: object
      properties:
        detail:
          type: string
        status:
          type: integer
        title:
          type: string
        type:
          type: string
      required:
      - detail
      - status
      - title
      - type
    TextAnswer:
      title: TextAnswer
      description: '`phi[0]` is φ₁. Offsets count code points, and a mention''s `classes[i]` goes with `phi[i]`.'
      type: object
      properties:
        linker:
          type: integer
        mentions:
          type: array
          items:
            $ref: '#/components/schemas/Mention'
        phi:
          type: array
          items:
            type: string
        tree:
          type: string
      required:
      - linker
      - mentions
      - phi
      - tree
    Mention:
      title: Mention
      description: '`start` and `end` count code points, and `classes[i]` goes with `phi[i]`.'
      type: object
      properties:
        classes:
          type: array
          items:
            type: array
            items:
              type: string
        concept:
          anyOf:
          - type: string
          - type: 'null'
        end:
          type: integer
        kept:
          type: boolean
        start:
          type: integer
        text:
          type: string
      required:
      - classes
      - concept
      - end
      - start
      - text
    BatchAnswer:
      title: BatchAnswer
      type: object
      properties:
        linker:
          type: integer
        states:
          type: array
          items:
            $ref: '#/components/schemas/State'
        tree:
          type: string
      required:
      - linker
      - states
      - tree
    State:
      title: State
      type: object
      properties:
        mentions:
          type: array
          items:
            $ref: '#/components/schemas/Mention'
        phi:
          type: array
          items:
            type: string
      required:
      - mentions
      - phi
    EntitiesAnswer:
      title: EntitiesAnswer
      description: '`phi[i]` keeps the order and duplicates of the question, and its relations untouched.'
      type: object
      properties:
        entities:
          type: array
          items:
            $ref: '#/components/schemas/Entity'
        linker:
          type: integer
        phi:
          type: array
          items:
            $ref: '#/components/schemas/EntityLayer'
        tree:
          type: string
      required:
      - entities
      - linker
      - phi
      - tree
    Entity:
      title: Entity
      description: One that names no known object has no concept and no classes, and stays as it is.
      type: object
      properties:
        classes:
          type: array
          items:
            type: array
            items:
              type: string
        concept:
          anyOf:
          - type: string
          - type: 'null'
        kept:
          type: boolean
        name:
          type: string
      required:
      - classes
      - concept
      - name
    EntityLayer:
      title: EntityLayer
      type: object
      properties:
        entities:
          type: array
          items:
            type: string
        triples:
          type: array
          items:
            type: array
            items:
              type: string
      required:
      - entities
      - triples
    Health:
      title: Health
      type: object
      properties:
        linker:
          type: integer
        needs_token:
          type: boolean
        status:
          enum:
          - ok
        version:
          type: string
        writable:
          type: boolean
      required:
      - linker
      - needs_token
      - status
      - version
      - writable
    JobPage:
      title: JobPage
      type: object
      properties:
        jobs:
          type: array
          items:
            $ref: '#/components/schemas/Job'
      required:
      - jobs
    Job:
      title: Job
      type: object
      properties:
        created:
          type: string
        done:
          anyOf:
          - type: integer
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        id:
          type: string
        name:
          type: string
        result:
          anyOf:
          - $ref: '#/components/schemas/TreeSummary'
          - type: 'null'
        stage:
          anyOf:
          - type: string
          - type: 'null'
        state:
          enum:
          - cancelled
          - done
          - failed
          - queued
          - running
        total:
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - created
      - done
      - error
      - id
      - name
      - result
      - stage
      - state
      - total
    Failure:
      title: Failure
      type: object
      properties:
        detail:
          type: string
        status:
          type: integer
      required:
      - detail
      - status
    TreeSummary:
      title: TreeSummary
      type: object
      properties:
        classes:
          type: array
          items:
            type: integer
        coverage:
          $ref: '#/components/schemas/Coverage'
        created:
          type: string
        depth:
          type: integer
        edition:
          type: string
        folded:
          type: array
          items:
            type: integer
        id:
          type: string
        licences:
          type: array
          items:
            type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        names:
          type: array
          items:
            type: string
        objects:
          type: integer
        sources:
          type: array
          items:
            type: string
      required:
      - classes
      - coverage
      - created
      - depth
      - edition
      - folded
      - id
      - licences
      - name
      - names
      - objects
      - sources
    Coverage:
      title: Coverage
      description: How many of the objects were placed, how many of those by a guess, and how many no source knows.
      type: object
      properties:
        guessed:
          type: integer
        placed:
          type: integer
        unknown:
          type: integer
        unknown_names:
          type: array
          items:
            type: string
      required:
      - guessed
      - placed
      - unknown
      - unknown_names
    PolicyPage:
      title: PolicyPage
      type: object
      properties:
        policies:
          type: array
          items:
            $ref: '#/components/schemas/PolicySummary'
        total:
          type: integer
      required:
      - policies
      - total
    PolicySummary:
      title: PolicySummary
      type: object
      properties:
        created:
          type: string
        details:
          type: object
        id:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        names:
          type: array
          items:
            type: string
        tree:
          type: string
      required:
      - created
      - details
      - id
      - name
      - names
      - tree
    Diff:
      title: Diff
      type: object
      properties:
        before:
          type: string
        after:
          type: string
        depth:
          type: array
          minItems: 2
          maxItems: 2
          items:
            type: integer
        added:
          type: array
          items:
            type: string
        removed:
          type: array
          items:
            type: string
        changed:
          type: array
          items:
            $ref: '#/components/schemas/Change'
        unchanged:
          type: integer
        classes_added:
          type: array
          items:
            type: string
        classes_removed:
          type: array
          items:
            type: string
        nouns:
          type: array
          minItems: 2
          maxItems: 2
          items:
            type: string
        anchors_changed:
          type: integer
      required:
      - before
      - after
      - depth
      - added
      - removed
      - changed
      - unchanged
      - classes_added
      - classes_removed
      - nouns
      - anchors_changed
    Change:
      title: Change
      type: object
      properties:
        name:
          type: string
        before:
          $ref: '#/components/schemas/Place'
        after:
          $ref: '#/components/schemas/Place'
      required:
      - name
      - before
      - after
    Place:
      title: Place
      description: Where one tree has an object.
      type: object
      properties:
        concept:
          anyOf:
          - type: string
          - type: 'null'
        classes:
          type: array
          items:
            type: array
            items:
              type: string
        labels:
          type: array
          items:
            type: string
        kept:
          type: boolean
      required:
      - concept
      - classes
      - labels
      - kept
    Analysis:
      title: Analysis
      type: object
      properties:
        tree:
          type: string
        samples:
          type: integer
        labels:
          type: integer
        label_entropy:
          type: number
        baseline_error:
          type: number
        delta:
          type: number
        layers:
          type: array
          items:
            $ref: '#/components/schemas/LayerAnalysis'
        best_layer:
          type: integer
        disagreements:
          type: array
          items:
            $ref: '#/components/schemas/Disagreement'
        unabstracted:
          type: array
          items:
            type: string
      required:
      - tree
      - samples
      - labels
      - label_entropy
      - baseline_error
      - delta
      - layers
      - best_layer
      - disagreements
      - unabstracted
    LayerAnalysis:
      title: LayerAnalysis
      type: object
      properties:
        layer:
          type: integer
        classes:
          type: integer
        entropy:
          type: number
        entropy_drop:
          type: number
        mutual_information:
          type: number
        fano_floor:
          type: number
        prequential_bits:
          type: number
        exceptions:
          type: integer
        rule_bits:
          type: number
        occam_bound:
          type: number
        vacuous:
          type: boolean
        samples_for_10_percent:
          type: integer
      required:
      - layer
      - classes
      - entropy
      - entropy_drop
      - mutual_information
      - fano_floor
      - prequential_bits
      - exceptions
      - rule_bits
      - occam_bound
      - vacuous
      - samples_for_10_percent
    Disagreement:
      title: Disagreement
      description: A sample whose label is not the commonest of its class, at the layer to use.
      type: object
      properties:
        sample:
          type: string
        label:
          type: string
        phi:
          type: string
        expected:
          type: string
        count:
          type: integer
      required:
      - sample
      - label
      - phi
      - expected
      - count
    Parsed:
      title: Parsed
      description: The one field that was asked for, ready to send to `POST /trees` or to the analysis.
      type: object
      properties:
        edges:
          type: array
          items:
            type: array
            minItems: 2
            maxItems: 2
            items:
              type: string
        objects:
          type: array
          items:
            type: string
        samples:
          type: array
          items:
            type: array
            minItems: 2
            maxItems: 2
            items:
              type: string
        texts:
          type: array
          items:
            type: string
      required: []
    TreePage:
      title: TreePage
      type: object
      properties:
        total:
          type: integer
        trees:
          type: array
          items:
            $ref: '#/components/schemas/TreeSummary'
      required:
      - total
      - trees
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: The server's KGCACHE_TOKEN, if it has one.
